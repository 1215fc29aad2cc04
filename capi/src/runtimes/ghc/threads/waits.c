/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/waits.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "target/live.h"

#define ADDRESS_OF(key) ((key) & ((UINT64_C(1) << 48) - 1))

RTSSI_PRINTF(2) static void add(char *text, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, RTSSI_GHC_MAX_WAIT - length, format, arguments);
    va_end(arguments);
}

/* An object that may move has several keys, so this is a count of addresses. */
static size_t count_objects(const rtssi_ghc_thread *threads, size_t count)
{
    rtssi_index seen = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t key =
            threads[i].wait == GHC_WAITS_IN_STM ? threads[i].tvars : ADDRESS_OF(threads[i].object);
        if (rtssi_index_find(&seen, key) == RTSSI_NO_PLACE)
            rtssi_index_add(&seen, key, 0);
    }
    size_t objects = seen.count;
    rtssi_index_release(&seen);
    return objects;
}

static void add_descriptor(const rtssi_target *target, uint64_t object, char *text)
{
    char what[256] = "";
    if (object && rtssi_target_identity(target)->is_running)
        rtssi_target_describe_descriptor(target, (int)(object - 1), what, sizeof what);
    add(text, "I/O");
    if (object)
        add(text, " on descriptor %" PRIu64 "%s%s%s", object - 1, what[0] ? " (" : "", what,
            what[0] ? ")" : "");
}

static void add_one(const rtssi_ghc_thread_reader *reader, const rtssi_ghc_thread *t, char *text)
{
    const char *tvars = rtssi_text_at(&reader->texts, t->tvars);
    if (t->wait == GHC_WAITS_IN_STM)
        add(text, "a change of %s%s",
            strchr(tvars, ',') ? "TVars "
            : *tvars           ? "TVar "
                               : "no TVar",
            tvars);
    else if (t->wait == GHC_WAITS_FOR_IO)
        add_descriptor(reader->view.heap->target, t->object, text);
    else if (t->wait == GHC_WAITS_FOR_THUNK)
        add(text, "the value of thunk 0x%" PRIx64, ADDRESS_OF(t->object));
    else if (t->wait == GHC_WAITS_TO_THROW)
        add(text, "thread %" PRIu32 " to take an exception", t->holder);
    else
        add(text, "%sMVar 0x%" PRIx64, t->wait == GHC_WAITS_TO_PUT ? "room in " : "",
            ADDRESS_OF(t->object));
}

static void add_seconds(char *text, int64_t ns)
{
    add(text, ns < 10 * RTSSI_SECOND ? "%.3f s" : "%.0f s", (double)ns / RTSSI_SECOND);
}

static void add_times(const rtssi_ghc_thread *threads, size_t count, int64_t now_ns, char *text)
{
    int64_t first_ns = INT64_MAX;
    int64_t last_ns = 0;
    size_t timed = 0;
    for (size_t i = 0; i < count; i++) {
        first_ns = threads[i].due_ns ? RTSSI_MIN(first_ns, threads[i].due_ns) : first_ns;
        last_ns = RTSSI_MAX(last_ns, threads[i].due_ns);
        timed += threads[i].due_ns != 0;
    }
    if (timed > 0 && threads->wait != GHC_WAITS_FOR_TIMER)
        add(text, timed < count ? ", or some for a timeout" : ", or a timeout");
    if (timed == 0 || now_ns == 0)
        return;
    add(text, " with ");
    add_seconds(text, rtssi_less(first_ns, now_ns));
    if (last_ns - first_ns > rtssi_less(last_ns, now_ns) / 100) {
        add(text, " to ");
        add_seconds(text, rtssi_less(last_ns, now_ns));
    }
    add(text, " left");
}

void rtssi_ghc_describe_wait(const rtssi_ghc_thread_reader *reader, const rtssi_ghc_thread *threads,
                             size_t count, int64_t now_ns, char text[RTSSI_GHC_MAX_WAIT])
{
    static const char *const several[GHC_WAITS_OTHERWISE + 1][2] = {
        [GHC_WAITS_TO_TAKE] = {"", "different MVars"},
        [GHC_WAITS_TO_READ] = {"", "different MVars"},
        [GHC_WAITS_TO_PUT] = {"room in ", "different MVars"},
        [GHC_WAITS_IN_STM] = {"a change of ", "different sets of TVars"},
        [GHC_WAITS_FOR_THUNK] = {"the values of ", "thunks"},
        [GHC_WAITS_TO_THROW] = {"", "threads to take an exception"},
        [GHC_WAITS_FOR_IO] = {"I/O on ", "descriptors"},
    };
    rtssi_ghc_wait wait = threads->wait;
    size_t objects = count_objects(threads, count);
    text[0] = '\0';
    if (wait == GHC_WAITS_FOR_TIMER)
        add(text, "a delay");
    else if (wait == GHC_WAITS_IN_C)
        add(text, "a foreign call to return");
    else if (!several[wait][1])
        return;
    else if (objects > 1)
        add(text, "%s%zu %s", several[wait][0], objects, several[wait][1]);
    else
        add_one(reader, threads, text);
    add_times(threads, count, now_ns, text);
}
