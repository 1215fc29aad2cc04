/* SPDX-License-Identifier: BSD-3-Clause */

/* A 32-bit x86 process that waits for ever. It needs no 32-bit libc. */

enum {
    I386_PAUSE = 29
};

void wait_for_ever(void);

void wait_for_ever(void)
{
    for (;;) {
        int call = I386_PAUSE;
        __asm__ volatile("int $0x80" : "+a"(call));
    }
}

#ifdef LIKE_GHC
const char label[] = "GHC version";
#endif
