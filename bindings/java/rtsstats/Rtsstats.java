// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/** Reads the GC statistics of a running program. */
public final class Rtsstats {
    private static final List<Field> FIELDS =
            LongStream.range(0, Core.field_count()).mapToObj(Field::new).toList();

    private Rtsstats() {}

    /** The runtime in another process. */
    public static Source attach(long pid) {
        return attach(pid, new Options());
    }

    /** The runtime in another process. */
    public static Source attach(long pid, Options options) {
        return new Source(null, pid, false, options);
    }

    /** The runtime in this process. */
    public static Source openSelf() {
        return openSelf(new Options());
    }

    /** The runtime in this process. */
    public static Source openSelf(Options options) {
        return new Source(null, 0, true, options);
    }

    /** A runtime's saved statistics file. */
    public static Source openFile(Path path) {
        return new Source(path.toString(), 0, false, new Options());
    }

    /** A recorder for this process's user counters. With export, other processes can read it. */
    public static Recorder recorder(String name, boolean export) {
        return new Recorder(name, export);
    }

    /** Every field, in order of offset. */
    public static List<Field> fields() {
        return FIELDS;
    }

    /** The size of a C struct, such as "rtss_stats", or of a member. */
    public static long sizeOf(String name) {
        return Core.size_of(name);
    }

    /** The offset of a member, such as "rtss_error.message", or of a field in rtss_stats. */
    public static long offsetOf(String name) {
        return Core.offset_of(name);
    }

    /** A constant of types.h, such as "RTSS_TIME_RESOLUTION". */
    public static long constant(String name) {
        return Core.constant(name);
    }

    /** A field of the C struct in an array, such as {@link Stats#toBytes} gives. */
    public static OptionalLong peek(byte[] bytes, String name) {
        return Core.peek(bytes, Core.field_index(name)) instanceof Long value
                ? OptionalLong.of(value) : OptionalLong.empty();
    }
}
