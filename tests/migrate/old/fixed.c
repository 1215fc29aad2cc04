/* Linked with --wrap=getRTSStats, so that a program and its rewrite see the same figures. */
#include <Rts.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __wrap_getRTSStats(RTSStats *stats);

void __wrap_getRTSStats(RTSStats *stats)
{
    uint64_t words[sizeof *stats / sizeof(uint64_t)];

    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = (i + 1) * UINT64_C(12345678901);
    memcpy(stats, words, sizeof words);
}
