/* SPDX-License-Identifier: BSD-3-Clause */
#pragma once
#ifdef __RTSS_HAVE_LIBC
#include_next <stdint.h>
#else
/* The types that glibc gives, so that a baseline is the same with its headers and without. */
typedef __INT8_TYPE__ int8_t;
typedef __UINT8_TYPE__ uint8_t;
typedef __INT8_TYPE__ int_least8_t;
typedef __UINT8_TYPE__ uint_least8_t;
typedef __INT8_TYPE__ int_fast8_t;
typedef __UINT8_TYPE__ uint_fast8_t;
typedef __INT16_TYPE__ int16_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __INT16_TYPE__ int_least16_t;
typedef __UINT16_TYPE__ uint_least16_t;
typedef __INTPTR_TYPE__ int_fast16_t;
typedef __UINTPTR_TYPE__ uint_fast16_t;
typedef __INT32_TYPE__ int32_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __INT32_TYPE__ int_least32_t;
typedef __UINT32_TYPE__ uint_least32_t;
typedef __INTPTR_TYPE__ int_fast32_t;
typedef __UINTPTR_TYPE__ uint_fast32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT64_TYPE__ uint64_t;
typedef __INT64_TYPE__ int_least64_t;
typedef __UINT64_TYPE__ uint_least64_t;
typedef __INT64_TYPE__ int_fast64_t;
typedef __UINT64_TYPE__ uint_fast64_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef __INTMAX_TYPE__ intmax_t;
typedef __UINTMAX_TYPE__ uintmax_t;
#define INT8_MAX __INT8_MAX__
#define INT8_MIN (-INT8_MAX - 1)
#define UINT8_MAX __UINT8_MAX__
#define INT16_MAX __INT16_MAX__
#define INT16_MIN (-INT16_MAX - 1)
#define UINT16_MAX __UINT16_MAX__
#define INT32_MAX __INT32_MAX__
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX __UINT32_MAX__
#define INT64_MAX __INT64_MAX__
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX __UINT64_MAX__
#define INTPTR_MAX __INTPTR_MAX__
#define INTPTR_MIN (-INTPTR_MAX - 1)
#define UINTPTR_MAX __UINTPTR_MAX__
#define INTMAX_MAX __INTMAX_MAX__
#define INTMAX_MIN (-INTMAX_MAX - 1)
#define UINTMAX_MAX __UINTMAX_MAX__
#define SIZE_MAX __SIZE_MAX__
#define PTRDIFF_MAX __PTRDIFF_MAX__
#define __RTSS_JOIN(a, b) a##b
#define __RTSS_SUFFIX(a, b) __RTSS_JOIN(a, b)
#define INT8_C(n) __RTSS_SUFFIX(n, __INT8_C_SUFFIX__)
#define UINT8_C(n) __RTSS_SUFFIX(n, __UINT8_C_SUFFIX__)
#define INT16_C(n) __RTSS_SUFFIX(n, __INT16_C_SUFFIX__)
#define UINT16_C(n) __RTSS_SUFFIX(n, __UINT16_C_SUFFIX__)
#define INT32_C(n) __RTSS_SUFFIX(n, __INT32_C_SUFFIX__)
#define UINT32_C(n) __RTSS_SUFFIX(n, __UINT32_C_SUFFIX__)
#define INT64_C(n) __RTSS_SUFFIX(n, __INT64_C_SUFFIX__)
#define UINT64_C(n) __RTSS_SUFFIX(n, __UINT64_C_SUFFIX__)
#define INTMAX_C(n) __RTSS_SUFFIX(n, __INTMAX_C_SUFFIX__)
#define UINTMAX_C(n) __RTSS_SUFFIX(n, __UINTMAX_C_SUFFIX__)
#endif
