/* SPDX-License-Identifier: BSD-3-Clause */
/* Printing a target's text so that it stays text: in a terminal, in JSON and in a cell of CSV. */
#ifndef RTSSI_FORMAT_PRINT_H
#define RTSSI_FORMAT_PRINT_H

#include <stdio.h>

void rtssi_print_plain(FILE *out, const char *text);
/* These two add the quotes. */
void rtssi_print_json(FILE *out, const char *text);
void rtssi_print_csv(FILE *out, const char *text);

#endif
