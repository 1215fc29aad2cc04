// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.nio.charset.StandardCharsets;

/** A failure that the library reports. A wrong argument is an IllegalArgumentException instead. */
public final class RtsstatsException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final String status;

    private RtsstatsException(String status, String message) {
        super(message);
        this.status = status;
    }

    /** The kind of failure: "no_process", "permission", "no_stats", "bad_data" or another. */
    public String status() {
        return status;
    }

    /** Called from C. */
    private static void raise(String status, byte[] message) {
        String text = new String(message, StandardCharsets.UTF_8);
        throw status.equals("invalid") ? new IllegalArgumentException(text) : new RtsstatsException(status, text);
    }
}
