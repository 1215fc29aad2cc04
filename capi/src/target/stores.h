/* SPDX-License-Identifier: BSD-3-Clause */
/* What the instruction that set off a watchpoint has written. */
#ifndef RTSSI_STORES_H
#define RTSSI_STORES_H

#include "target/target.h"

/*
 * If it stored a fixed address, that address. Otherwise 0 or a number that means nothing, so check
 * the result. `instruction` is as a hit gives it, in a process on this machine.
 */
uint64_t rtssi_stored_address(rtssi_target *target, uint64_t instruction);

#endif
