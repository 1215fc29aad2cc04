/* SPDX-License-Identifier: BSD-3-Clause */
/* Taking over the terminal, and giving it back however the program ends or stops. */
#ifndef TOP_TERMINAL_H
#define TOP_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What terminal_wait() gives, besides a character. */
enum {
    KEY_NONE = -1, /* The time is up. */
    KEY_REDRAW = -2,
    KEY_GONE = -3, /* So is the terminal. */
    KEY_UP = -4,
    KEY_DOWN = -5,
    KEY_PAGE_UP = -6,
    KEY_PAGE_DOWN = -7,
    KEY_ENTER = -8,
    KEY_BACK = -9,
};

bool terminal_is_usable(void);

void terminal_take(void);
void terminal_give_back(void);

void terminal_size(size_t *columns, size_t *lines);

/* Wait for a key until that time on the monotonic clock. Ctrl-Z is carried out here. */
int terminal_wait(int64_t until_ns);

#endif
