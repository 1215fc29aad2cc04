// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.util.Map;
import java.util.Optional;

/** Something that yields samples. Any thread may use it. */
public final class Source implements AutoCloseable {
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
        long chosen = Core.table_options();
        try {
            options.forEach((option, value) -> set(chosen, option, value));
            return new Table(handle.use(source -> Core.read_table(source, name, chosen)));
        } finally {
            Core.free(chosen);
        }
    }

    private static void set(long options, String name, Object value) {
        if (value instanceof Boolean wanted) {
            Core.set_flag(options, name, wanted);
        } else if (value instanceof Number number) {
            Core.set_number(options, name, number.longValue());
        } else if (value != null) {
            Core.set_text(options, name, (String) value);
        }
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
