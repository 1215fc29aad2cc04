import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Carries out one command a line, and answers each. With arguments, it runs them as a command. */
public class Workload {
    static final int MIB = 1 << 20;
    static final List<byte[]> kept = new ArrayList<>();
    static volatile Object garbage;

    public static void main(String[] command) throws Exception {
        if (command.length > 0) {
            System.exit(new ProcessBuilder(Arrays.asList(command)).inheritIO().start().waitFor());
        }
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        stats(); // This loads classes, which may start a GC.
        System.out.println("ready");
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ");
            System.out.println(obey(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0));
        }
    }

    static String obey(String verb, int mebibytes) {
        switch (verb) {
            case "retain":
                for (int i = 0; i < mebibytes * 1024; i++) kept.add(new byte[1000]);
                break;
            case "huge":
                kept.add(new byte[mebibytes * MIB]);
                break;
            case "churn":
                for (int i = 0; i < mebibytes * 1024; i++) garbage = new byte[1000];
                break;
            case "major":
                System.gc();
                break;
            case "storm":
                Thread storm = new Thread(Workload::storm);
                storm.setDaemon(true);
                storm.start();
                break;
            default:
                return stats();
        }
        return "done";
    }

    static void storm() {
        while (true) {
            obey("churn", 32);
            obey("major", 0);
        }
    }

    /** What the MXBeans say, as pairs of name = number. */
    static String stats() {
        long gcs = 0, fullGcs = 0, milliseconds = 0, live = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            String name = bean.getName();
            if (!name.contains("Concurrent")) gcs += bean.getCollectionCount();
            if (name.matches(".*(MarkSweep|Old).*")) fullGcs += bean.getCollectionCount();
            milliseconds += bean.getCollectionTime();
        }
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage afterGc = pool.getCollectionUsage();
            if (afterGc != null) live += afterGc.getUsed();
        }
        return String.format(
                "gcs = %d fullGcs = %d milliseconds = %d live = %d committed = %d threads = %d",
                gcs, fullGcs, milliseconds, live,
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted(),
                ManagementFactory.getThreadMXBean().getThreadCount());
    }
}
