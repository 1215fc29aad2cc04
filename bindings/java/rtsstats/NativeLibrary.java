// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the native library that the jar carries. The JVM can load one only from a file. */
final class NativeLibrary {
    private static final String NAME = "librtsstats-java.so";

    private NativeLibrary() {}

    static void load() {
        try (InputStream library = NativeLibrary.class.getResourceAsStream(NAME)) {
            Path folder = Files.createTempDirectory("rtsstats");
            Path file = folder.resolve(NAME);
            try {
                Files.copy(library, file);
                System.load(file.toAbsolutePath().toString());
            } finally {
                Files.deleteIfExists(file);
                Files.delete(folder);
            }
        } catch (IOException | UnsatisfiedLinkError error) {
            throw new UnsatisfiedLinkError("cannot load " + NAME + " (" + error
                    + "): set java.io.tmpdir to a folder that can be written to and executed from");
        }
    }
}
