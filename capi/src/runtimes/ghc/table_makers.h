/* SPDX-License-Identifier: BSD-3-Clause */
/* The tables that are made from a GHC program's heap. */
#ifndef RTSSI_GHC_TABLE_MAKERS_H
#define RTSSI_GHC_TABLE_MAKERS_H

#include "source/runtime.h"

extern const rtssi_table_maker rtssi_ghc_tables[];

#endif
