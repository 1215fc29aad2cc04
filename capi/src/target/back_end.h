/* SPDX-License-Identifier: BSD-3-Clause */
/* The inside of a target, for its back ends alone. */
#ifndef RTSSI_BACK_END_H
#define RTSSI_BACK_END_H

#include "target/target.h"

/* Each function does what the one of target.h with the same name promises. */
typedef struct rtssi_back_end {
    /* Add the regions to an empty map, and name its program. */
    rtss_status (*load_map)(rtssi_target *target, rtssi_map *map, rtss_error *error);
    int (*open_module)(const rtssi_target *target, const rtssi_module *module);
    int (*open_file)(const rtssi_target *target, const char *path); /* May be NULL. */
    rtss_status (*read)(rtssi_target *target, const rtssi_range *ranges, size_t count,
                        rtss_error *error);
    size_t (*gather)(rtssi_target *target, const rtssi_range *ranges, size_t count);
    rtss_status (*check)(rtssi_target *target, rtss_error *error);
    rtss_status (*fail)(const rtssi_target *target, int cause, const char *action,
                        rtss_error *error);
    rtss_status (*pause)(rtssi_target *target, rtssi_stop *stop, rtss_error *error);
    void (*close)(rtssi_target *target);
} rtssi_back_end;

/* A back end's own struct opens with this. */
struct rtssi_target {
    const rtssi_back_end *back_end;
    rtssi_identity identity;
    rtssi_map map;
    rtssi_log log;
};

#endif
