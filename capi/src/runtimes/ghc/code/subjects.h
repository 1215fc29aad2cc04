/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The runtime has ready-made code for `f x`, for selecting a field and for a partial application.
 * That code tells nothing, so such an object is named by its subject: what it applies or selects
 * from.
 */
#ifndef RTSSI_GHC_CODE_SUBJECTS_H
#define RTSSI_GHC_CODE_SUBJECTS_H

#include "runtimes/ghc/code/info.h"

/*
 * For an object whose info `is_ready_made`, the info table that stands for its code and its subject
 * together. That is the object's own if the subject cannot be read. `words` has the whole object.
 */
rtssi_ghc_info *rtssi_ghc_info_with_subject(const rtssi_ghc_memory *memory,
                                            const rtssi_ghc_info *info, const uint64_t *words);

#endif
