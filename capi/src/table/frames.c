/* SPDX-License-Identifier: BSD-3-Clause */
#include "table/frames.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_PERIOD 12
#define MIN_REPEATS 3

void rtssi_frames_clear(rtssi_frames *frames)
{
    frames->count = frames->period = frames->matched = frames->unfolded = 0;
    frames->left_out = 0;
}

static bool ends_in_run(const rtssi_frames *f, size_t period)
{
    for (size_t i = f->count - period * (MIN_REPEATS - 1); i < f->count; i++)
        if (f->items[i].label != f->items[i - period].label)
            return false;
    return true;
}

static void append(rtssi_frames *f, uint32_t label)
{
    if (f->count == RTSSI_MAX_FRAMES) {
        f->left_out++;
        return;
    }
    f->items[f->count].label = label;
    f->items[f->count++].period = 0;
}

static void end_run(rtssi_frames *f)
{
    f->unfolded = f->count;
    for (size_t i = 0; i < f->matched; i++)
        append(f, f->items[f->run + i].label);
    f->period = f->matched = 0;
}

void rtssi_frames_add(rtssi_frames *f, uint32_t label)
{
    if (f->period && f->items[f->run + f->matched].label == label) {
        f->matched = (f->matched + 1) % f->period;
        f->items[f->run].repeats += f->matched == 0;
        return;
    }
    if (f->period)
        end_run(f);
    append(f, label);
    for (size_t period = 1;
         period <= MAX_PERIOD && period * MIN_REPEATS <= f->count - f->unfolded && !f->left_out;
         period++) {
        if (!ends_in_run(f, period))
            continue;
        f->run = f->count - period * MIN_REPEATS;
        f->count = f->run + period;
        f->period = period;
        f->items[f->run].period = (uint32_t)period;
        f->items[f->run].repeats = MIN_REPEATS;
        return;
    }
}

static void print_frames(FILE *out, const rtssi_frames *f, const rtssi_texts *texts)
{
    for (size_t i = 0; i < f->count;) {
        size_t period = f->items[i].period;
        fputs(i ? " < " : "", out);
        fputs(period > 1 ? "(" : "", out);
        for (size_t j = 0; j == 0 || j < period; j++)
            fprintf(out, "%s%s", j ? " < " : "", rtssi_text_at(texts, f->items[i + j].label));
        if (period)
            fprintf(out, "%s x%" PRIu64, period > 1 ? ")" : "", f->items[i].repeats);
        i += period ? period : 1;
    }
    if (f->left_out)
        fprintf(out, " < %" PRIu64 " more frames", f->left_out);
}

uint32_t rtssi_frames_finish(rtssi_frames *frames, rtssi_texts *texts)
{
    if (frames->period)
        end_run(frames);
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (out)
        print_frames(out, frames, texts);
    bool is_written = out && fclose(out) == 0;
    texts->lacks_memory |= !is_written;
    uint32_t number = is_written ? rtssi_texts_add(texts, text) : 0;
    free(text);
    return number;
}
