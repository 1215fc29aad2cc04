// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Something that yields samples. Any thread may use it. */
public final class Source implements AutoCloseable {
    private static final Set<String> TABLE_MEMBERS = Set.of("wait_ns", "max_pause_ns", "span_ns", "of");

    private final Handle handle;
    private final String version;

    Source(String path, long pid, boolean self, Options options) {
        handle = new Handle(Core.open(
                path, pid, self, options.osFields, options.runtime, options.ghcLayout, options.recorder));
        version = (String) handle.use(Core::version);
    }

    /** Take a sample. The process is never stopped or written to. */
    public Stats read() {
        return new Stats(handle.use(Core::read), version);
    }

    /** The table with this name, such as "heap". */
    public Table table(String name) {
        return table(name, Map.of());
    }

    /**
     * The same with options: the members of rtss_table_options, as in {@code Map.of("of", "Order")},
     * and its flags, as in {@code Map.of("live", true)}.
     */
    public Table table(String name, Map<String, ?> options) {
        long flags = options.keySet().stream()
                .filter(option -> !TABLE_MEMBERS.contains(option))
                .mapToLong(word -> Core.table_flag(word) * ((Boolean) options.get(word) ? 1 : 0))
                .sum();
        return new Table(handle.use(source -> Core.read_table(source, name, flags, time(options, "wait_ns"),
                time(options, "max_pause_ns"), time(options, "span_ns"), (String) options.get("of"))));
    }

    private static long time(Map<String, ?> options, String name) {
        return options.containsKey(name) ? ((Number) options.get(name)).longValue() : 0;
    }

    /** Such as "9.6.4". */
    public Optional<String> runtimeVersion() {
        return Optional.ofNullable(version);
    }

    @Override
    public void close() {
        handle.close();
    }
}
