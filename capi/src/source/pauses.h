/* SPDX-License-Identifier: BSD-3-Clause */
/* The table "pauses". It comes from the observer, so it needs nothing in a runtime's descriptor. */
#ifndef RTSSI_PAUSES_H
#define RTSSI_PAUSES_H

#include "source/runtime.h"

extern const rtssi_table_maker rtssi_pauses_maker;

#endif
