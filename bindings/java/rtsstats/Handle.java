// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

import java.lang.ref.Cleaner;
import java.util.function.LongFunction;

/** A native handle that is freed once: by close(), or after it has been collected. */
final class Handle {
    private static final Cleaner CLEANER = Cleaner.create();

    private final long address;
    private final Cleaner.Cleanable cleanable;
    private boolean closed;

    Handle(long address) {
        this.address = address;
        cleanable = CLEANER.register(this, () -> Core.free(address));
    }

    /** Holding the lock also keeps this from being collected during the call. */
    synchronized <T> T use(LongFunction<T> call) {
        if (closed) {
            throw new IllegalStateException("this is closed: open another");
        }
        return call.apply(address);
    }

    synchronized void close() {
        closed = true;
        cleanable.clean();
    }
}
