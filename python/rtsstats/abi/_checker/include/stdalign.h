/* SPDX-License-Identifier: BSD-3-Clause */
#pragma once
#define alignas _Alignas
#define alignof _Alignof
