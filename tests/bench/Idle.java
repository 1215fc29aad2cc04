/** A JVM for jstat to read. */
public class Idle {
    public static void main(String[] arguments) throws java.io.IOException {
        System.out.println("ready");
        System.in.read();
    }
}
