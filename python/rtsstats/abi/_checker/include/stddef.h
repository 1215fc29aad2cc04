/* SPDX-License-Identifier: BSD-3-Clause */
/* No guard: the C library includes this piecemeal, and C11 allows a typedef to be repeated. */
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __WCHAR_TYPE__ wchar_t;
#undef __need_NULL
#undef __need_size_t
#undef __need_wchar_t
#ifndef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)
#undef NULL
#define NULL ((void *)0)
typedef struct {
    _Alignas(long long) long long whole;
    _Alignas(long double) long double real;
#ifdef __i386__
    __float128 widest;
#endif
} max_align_t;
#endif
