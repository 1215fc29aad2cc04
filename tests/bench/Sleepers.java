/** As many sleeping threads as the argument says, for jstack to dump. */
public class Sleepers {
    public static void main(String[] arguments) throws Exception {
        for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
            Thread thread = new Thread(null, Sleepers::sleep, "sleeper", 64 * 1024);
            thread.setDaemon(true);
            thread.start();
        }
        System.out.println("ready");
        System.in.read();
    }

    private static void sleep() {
        try {
            Thread.sleep(1_000_000);
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }
}
