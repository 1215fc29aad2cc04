// SPDX-License-Identifier: BSD-3-Clause
// Holds as many small objects as its argument says, for jmap to count.
public class Objects {
    record Cell(Object value, Cell next) {}

    public static void main(String[] arguments) throws Exception {
        Cell list = null;
        for (int i = 0; i < Integer.parseInt(arguments[0]) / 2; i++)
            list = new Cell(Long.valueOf(1000L + i), list);
        System.gc();
        System.out.println("ready");
        System.in.read();
        System.out.println(list.value());
    }
}
