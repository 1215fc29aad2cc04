// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** One immutable sample. A field that the runtime does not know is empty. */
public final class Stats extends Fields {
    private final String version;

    Stats(byte[] bytes, String version) {
        super(bytes);
        this.version = version;
    }

    /** The last collection. */
    public GcDetails gc() {
        return new GcDetails(bytes);
    }

    /** Such as "9.6.4". */
    public Optional<String> runtimeVersion() {
        return Optional.ofNullable(version);
    }

    /** A field by its C name, such as "gcs" or "gc.live_bytes". */
    public OptionalLong get(String name) {
        return Rtsstats.peek(bytes, name);
    }

    /** User counter 0 to 7. */
    public OptionalLong userCounter(int index) {
        return get("user_counter_" + index);
    }

    /** The delta from an earlier sample: each counter holds its rise, and sampledNs the interval. */
    public Stats minus(Stats before) {
        return new Stats(Core.delta(before.bytes, bytes), version);
    }

    /** Of a delta: a counter's rise per second. */
    public OptionalDouble rate(String name) {
        return Core.rate(bytes, Core.field_index(name)) instanceof Double rate
                ? OptionalDouble.of(rate) : OptionalDouble.empty();
    }

    @Override
    public Map<String, Object> toMap() {
        Map<String, Object> values = values("");
        values.put("gc", gc().toMap());
        values.put("runtime_version", version);
        return values;
    }

    /** The C struct rtss_stats. */
    public byte[] toBytes() {
        return bytes.clone();
    }

    /**
     * The fields of GHC's old GCStats: each a Long, a Double, or null if it is absent.
     *
     * @deprecated Use the fields of this sample.
     */
    @Deprecated
    public Map<String, Number> gcStats() {
        Map<String, Number> old = new LinkedHashMap<>();
        for (int i = 0; Core.old_name(i) instanceof String name; i++) {
            old.put(name, (Number) Core.old_value(bytes, i));
        }
        return old;
    }
}
