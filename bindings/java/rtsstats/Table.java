// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Rows with named columns, and a few summary values. A value is a Long, Double, String or null. */
public final class Table {
    private final Map<String, Object> summary;
    private final List<Map<String, Object>> rows = new ArrayList<>();

    /** This copies the native table, and frees it. */
    Table(long table) {
        try {
            summary = values(table, true, 0);
            for (long row = 0; row < Core.table_rows(table); row++) {
                rows.add(values(table, false, row));
            }
        } finally {
            Core.free(table);
        }
    }

    private static Map<String, Object> values(long table, boolean ofSummary, long row) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (long i = 0; Core.table_name(table, ofSummary, i) instanceof String name; i++) {
            values.put(name, Core.table_value(table, name, row));
        }
        return Collections.unmodifiableMap(values);
    }

    /** The summary values, by name. */
    public Map<String, Object> summary() {
        return summary;
    }

    /** The rows, each by the names of the columns. */
    public List<Map<String, Object>> rows() {
        return Collections.unmodifiableList(rows);
    }
}
