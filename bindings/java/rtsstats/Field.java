// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

/** The description of one field. It is no record, so that later releases can say more. */
public final class Field {
    private final long index;

    Field(long index) {
        this.index = index;
    }

    /** Such as "gcs" or "gc.live_bytes". */
    public String name() {
        return text("name");
    }

    /** In bytes from the start of rtss_stats. */
    public long offset() {
        return (Long) Core.field_property(index, "offset");
    }

    /** "uint64" or "int64". */
    public String type() {
        return text("type");
    }

    /** Such as "bytes" or "ns". */
    public String unit() {
        return text("unit");
    }

    /** "counter", "gauge", "maximum" or "code". */
    public String kind() {
        return text("kind");
    }

    /** What it means, for people. */
    public String doc() {
        return text("doc");
    }

    @Override
    public String toString() {
        return name();
    }

    private String text(String property) {
        return (String) Core.field_property(index, property);
    }
}
