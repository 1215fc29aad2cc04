/* SPDX-License-Identifier: BSD-3-Clause */
/* An hour's samples, none of whose stacks repeats, stay within their room and all count. */
#include "check.h"
#include "table/profile.h"
#include "table/table.h"

#define SAMPLES 360000
#define FUNCTIONS 500
#define DEPTH 20
#define ROOM (1 << 20)

int main(void)
{
    rtssi_profile profile = {.room = ROOM};
    for (int i = 0; i < FUNCTIONS; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Module.function%d", i);
        rtssi_texts_add(&profile.texts, name);
    }
    uint64_t seed = 1;
    size_t early_nodes = 0;
    for (int i = 0; i < SAMPLES; i++) {
        rtssi_profile_stack stack = {.depth = 0};
        for (int j = 0; j < DEPTH; j++) {
            seed = seed * 6364136223846793005 + 1;
            rtssi_profile_push(&stack, 1 + (uint32_t)(seed >> 33) % FUNCTIONS);
        }
        rtssi_profile_add(&profile, &stack, 1, 1);
        early_nodes = i == SAMPLES / 10 ? profile.count : early_nodes;
    }
    CHECK(profile.count == early_nodes);

    rtss_table *table;
    CHECK(rtssi_table_new("cpu_profile", &table, NULL) == RTSS_OK);
    rtssi_profile_fill(&profile, NULL, table);
    uint64_t samples = 0;
    size_t bytes = 0;
    rtss_value value;
    for (size_t row = 0; row < rtss_table_row_count(table); row++) {
        CHECK(rtss_table_get(table, "frames", row, &value) == RTSS_OK);
        bytes += strlen(value.text);
        rtss_table_get(table, "samples", row, &value);
        samples += value.integer;
    }
    CHECK(samples == SAMPLES && bytes < ROOM);
    CHECK(rtss_table_get(table, "note", 0, &value) == RTSS_OK && strstr(value.text, "too many"));
    rtss_table_free(table);
    rtssi_profile_release(&profile);
    return 0;
}
