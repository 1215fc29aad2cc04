/* SPDX-License-Identifier: BSD-3-Clause */
/* From "Eventlog encodings" in GHC's user guide. All numbers are big-endian. */
#ifndef RTSSI_EVENTLOG_H
#define RTSSI_EVENTLOG_H

#define TYPES_BEGIN 0x68657462U /* "hetb" */
#define TYPE_BEGIN 0x65746200U  /* "etb" */
#define TYPE_END 0x65746500U    /* "ete" */
#define TYPES_END 0x68657465U   /* "hete" */
#define HEADER_END 0x68647265U  /* "hdre" */
#define DATA_BEGIN 0x64617462U  /* "datb" */
#define DATA_END 0xFFFFU
#define VARIABLE_SIZE 0xFFFFU

#define EVENT_DEFINITION 210
#define EVENT_SAMPLE 211
#define EVENT_BEGIN_SAMPLE 212

#define ID_SIZE 8
#define ARITY_SIZE 2
#define SAMPLE_SIZE 32

#endif
