// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The bytes of a sample. Fields.java and GcDetails.java, which are generated, name its fields. */
abstract class View {
    final byte[] bytes;

    View(byte[] bytes) {
        this.bytes = bytes;
    }

    final OptionalLong number(long field) {
        return Core.peek(bytes, field) instanceof Long value ? OptionalLong.of(value) : OptionalLong.empty();
    }

    final Optional<String> word(long field) {
        return Optional.ofNullable(Core.get(bytes, field)).map(Object::toString);
    }

    /** The fields whose names are the prefix and one word. */
    final Map<String, Object> values(String prefix) {
        Map<String, Object> values = new LinkedHashMap<>();
        List<Field> fields = Rtsstats.fields();
        for (int i = 0; i < fields.size(); i++) {
            String name = fields.get(i).name();
            if (name.startsWith(prefix) && name.indexOf('.', prefix.length()) < 0) {
                values.put(name.substring(prefix.length()), Core.get(bytes, i));
            }
        }
        return values;
    }

    /** Each field under its C name: a Long, a String for a code, or null if it is absent. */
    public abstract Map<String, Object> toMap();

    @Override
    public final boolean equals(Object other) {
        return other instanceof View view && toMap().equals(view.toMap());
    }

    @Override
    public final int hashCode() {
        return toMap().hashCode();
    }

    @Override
    public final String toString() {
        return toMap().toString();
    }
}
