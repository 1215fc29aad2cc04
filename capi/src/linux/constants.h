/* SPDX-License-Identifier: BSD-3-Clause */
/* The kernel's constants that an older libc does not define. They are alike on all processors. */
#ifndef RTSSI_CONSTANTS_H
#define RTSSI_CONSTANTS_H

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>

#ifndef F_ADD_SEALS
#define F_ADD_SEALS 1033
#define F_GET_SEALS 1034
#define F_SEAL_SEAL 0x01
#define F_SEAL_SHRINK 0x02
#define F_SEAL_GROW 0x04
#endif
#ifndef F_SEAL_FUTURE_WRITE
#define F_SEAL_FUTURE_WRITE 0x10
#endif

#ifndef MFD_CLOEXEC
#define MFD_CLOEXEC 0x01U
#define MFD_ALLOW_SEALING 0x02U
#endif
#ifndef MFD_NOEXEC_SEAL
#define MFD_NOEXEC_SEAL 0x08U
#endif

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif

#ifndef PTRACE_EVENT_STOP
#define PTRACE_EVENT_STOP 128
#endif

/* musl comes without the kernel's headers. */
#ifndef TMPFS_MAGIC
#define TMPFS_MAGIC 0x01021994
#endif

#endif
