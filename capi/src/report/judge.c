/* SPDX-License-Identifier: BSD-3-Clause */
#include "report/judge.h"

#include <stdlib.h>

#include "report/topics.h"

bool rtssi_judge(const rtssi_recording *recording, rtssi_findings *findings)
{
    rtssi_recording r = rtssi_without_exit(recording);
    rtssi_report report = {.r = &r,
                           .model = rtssi_model_for(&r),
                           .cores = RTSSI_RISE(&r, process_cpu_ns) / 1e9 / rtssi_span(&r),
                           .pid = "PID",
                           .findings = findings};
    if (RTSSI_LATEST(&r, pid) > 0)
        (void)snprintf(report.pid, sizeof report.pid, "%.0f", RTSSI_LATEST(&r, pid));
    findings->count = 0;
    findings->model = report.model;
    if (!rtssi_measure_growth(&r, &report.growth))
        return false;
    report.is_stuck = rtssi_report_progress(&report);
    bool threads_grow = rtssi_report_threads(&report);
    rtssi_report_memory(&report, report.is_stuck ? "Code that is stuck shows no leak."
                                 : threads_grow  ? "Threads or their stacks may be growing."
                                                 : NULL);
    rtssi_report_limits(&report);
    return rtssi_report_time(&report);
}

void rtssi_judge_into(const rtssi_recording *recording, const char *const *warnings, char **text,
                      char **json)
{
    *text = *json = NULL;
    rtssi_findings *findings = malloc(sizeof *findings);
    size_t size;
    FILE *out = findings && rtssi_judge(recording, findings) ? open_memstream(text, &size) : NULL;
    if (out) {
        rtssi_print_findings(out, findings);
        out = fclose(out) == 0 ? open_memstream(json, &size) : NULL;
    }
    if (out) {
        rtssi_print_findings_json(out, findings, recording, warnings);
        (void)fclose(out);
    }
    free(findings);
}
