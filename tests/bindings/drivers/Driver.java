import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import rtsstats.Field;
import rtsstats.Options;
import rtsstats.Recorder;
import rtsstats.Rtsstats;
import rtsstats.Source;
import rtsstats.Stats;

/** The Java side of tests/bindings/test_bindings.py, which describes the commands. */
public class Driver {
    static String target;

    public static void main(String[] arguments) throws Exception {
        target = arguments[1];
        Driver.class.getDeclaredMethod(arguments[0]).invoke(null);
    }

    static Source open() {
        return target.matches("\\d+") ? Rtsstats.attach(Long.parseLong(target)) : Rtsstats.openFile(Path.of(target));
    }

    static void table() {
        try (Source source = open()) {
            var census = source.table("heap", java.util.Map.of("live", true));
            var first = census.rows().get(0);
            var path = (String) source.table("retainers", java.util.Map.of("of", "I#")).rows().get(0).get("path");
            show("table", census.summary().get("method"), census.summary().get("total_bytes"),
                    first.get("name"), first.get("count"), first.get("space"), path.length());
        }
    }

    static void show(String name, Object... values) {
        StringBuilder line = new StringBuilder(name);
        for (Object value : values) {
            if (value instanceof OptionalLong number) {
                value = number.isPresent() ? number.getAsLong() : null;
            } else if (value instanceof OptionalDouble number) {
                value = number.isPresent() ? number.getAsDouble() : null;
            } else if (value instanceof Optional<?> word) {
                value = word.orElse(null);
            }
            line.append(' ').append(value == null ? "-" : value);
        }
        System.out.println(line);
    }

    @SuppressWarnings("deprecation")
    static void sample() throws Exception {
        try (Source source = open()) {
            Stats stats = source.read();
            for (Field field : Rtsstats.fields()) {
                String name = field.name();
                String member = name.replace("gc.", "");
                boolean nested = !member.equals(name);
                Object owner = nested ? stats.gc() : stats;
                Map<?, ?> whole = nested ? (Map<?, ?>) stats.toMap().get("gc") : stats.toMap();
                String method = Pattern.compile("_(.)").matcher(member).replaceAll(m -> m.group(1).toUpperCase());
                Object direct = owner.getClass().getMethod(method).invoke(owner);
                show(name, direct, whole.get(member), Rtsstats.peek(stats.toBytes(), name), Rtsstats.offsetOf(name));
            }
            stats.gcStats().forEach((name, value) -> Optional.ofNullable(value).ifPresent(v -> show("old:" + name, v)));
            show("version", stats.runtimeVersion());
            show("size", Rtsstats.sizeOf("rtss_stats"), Rtsstats.constant("RTSS_TIME_RESOLUTION"));
        show("member", Rtsstats.offsetOf("rtss_error.message"), Rtsstats.sizeOf("rtss_error.message"));
        }
    }

    static Thread untilClosed(String name, Runnable use) {
        Thread thread = new Thread(() -> {
            try {
                while (true) {
                    use.run();
                }
            } catch (IllegalStateException error) {
                show(name, error.getMessage());
            }
        });
        thread.start();
        return thread;
    }

    static void contend() throws Exception {
        Source source = open();
        Recorder recorder = Rtsstats.recorder("contended", true);
        Thread reader = untilClosed("reader", source::read);
        Thread writer = untilClosed("writer", () -> recorder.addUserCounter(0, 1));
        for (int i = 0; i < 10_000; i++) {
            source.read();
            recorder.addUserCounter(0, 1);
        }
        // This is how a Java program handles SIGINT and SIGTERM.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            source.close();
            recorder.close();
            while (reader.isAlive() || writer.isAlive()) {
                Thread.yield();
            }
        }));
        System.exit(0);
    }

    static void delta() throws Exception {
        try (Source source = open()) {
            Stats before = source.read();
            System.out.println("ready");
            System.in.read();
            Stats delta = source.read().minus(before);
            show("delta", delta.gcs(), delta.sampledNs(), delta.rate("gcs"), delta.rate("share_passes"));
        }
    }

    static void counters() {
        try (Recorder recorder = Rtsstats.recorder("host", false); Source own = Rtsstats.openSelf()) {
            recorder.setUserCounter(7, Long.MIN_VALUE + 1);
            recorder.addUserCounter(7, 2);
            show("counters", own.read().userCounter(7), own.read().userCounter0());
        }
    }

    static void misuse() {
        Source closed = open();
        Stats stats = closed.read();
        closed.close();
        closed.close();
        Map.<String, Runnable>of(
                "type", () -> Rtsstats.peek(null, null),
                "field", () -> stats.get("gcz"),
                "dead", () -> Rtsstats.attach(Integer.MAX_VALUE),
                "closed", closed::read,
                "order", () -> stats.minus(null),
                "short", () -> Rtsstats.peek(new byte[1], "gcs"),
                "rate", () -> stats.rate("gcs"),
                "counter", () -> Rtsstats.recorder("misused", false).setUserCounter(8, 1),
                "option", () -> Rtsstats.attach(Long.parseLong(target), new Options().runtime("jvm"))
        ).forEach((name, attempt) -> {
            try {
                attempt.run();
                show(name, "succeeded");
            } catch (RuntimeException error) {
                show(name, "error", error);
            }
        });
    }

    static void churn() throws Exception {
        try (Source source = open()) {
            for (int round = 0; round < 2; round++) {
                for (int i = 0; i < 1_000_000; i++) {
                    source.read().gcs().getAsLong();
                }
                show("resident", Files.readString(Path.of("/proc/self/status")).split("VmRSS:\\s*")[1].split(" ")[0]);
            }
        }
        for (int i = 0; i < 400; i++) {
            open();
            if (i % 10 == 0) {
                System.gc();
                Thread.sleep(5);
            }
        }
        show("unclosed", "collected");
    }

    static void time() {
        try (Source source = open()) {
            double best = Double.MAX_VALUE;
            for (int round = 0; round < 30; round++) {
                long start = System.nanoTime();
                for (int i = 0; i < 5000; i++) {
                    source.read().gcs().getAsLong();
                }
                best = Math.min(best, (System.nanoTime() - start) / 5000.0);
            }
            show("read", best);
        }
    }
}
