// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

/** Holds this process's user counters, 0 to 7. Any thread may use it. */
public final class Recorder implements AutoCloseable {
    private final Handle handle;

    Recorder(String name, boolean export) {
        handle = new Handle(Core.create_recorder(name, export));
    }

    /** Give a counter a value. */
    public void setUserCounter(int index, long value) {
        change(index, value, false);
    }

    /** Raise or lower a counter. */
    public void addUserCounter(int index, long amount) {
        change(index, amount, true);
    }

    private void change(int index, long amount, boolean relative) {
        handle.use(address -> {
            Core.change_counter(address, index, amount, relative);
            return null;
        });
    }

    @Override
    public void close() {
        handle.close();
    }
}
