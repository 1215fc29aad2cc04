// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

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

    /** Such as "9.6.4". */
    public Optional<String> runtimeVersion() {
        return Optional.ofNullable(version);
    }

    @Override
    public void close() {
        handle.close();
    }
}
