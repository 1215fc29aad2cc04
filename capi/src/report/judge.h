/* SPDX-License-Identifier: BSD-3-Clause */
/* The findings of a recording, whether that comes from a process or from a file. */
#ifndef RTSSI_REPORT_JUDGE_H
#define RTSSI_REPORT_JUDGE_H

#include "report/finding.h"

/* Those on progress come first, then one or more on memory, then those on time. False if memory ran
 * out. */
bool rtssi_judge(const rtssi_recording *recording, rtssi_findings *findings);

/* Print them into memory, as text and as JSON, for the caller to free. Each is NULL after a
 * failure. */
void rtssi_judge_into(const rtssi_recording *recording, const char *const *warnings, char **text,
                      char **json);

#endif
