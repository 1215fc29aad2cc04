/* SPDX-License-Identifier: BSD-3-Clause */
/* One thread of another process: what it is doing, and stopping it so that it notices nothing. */
#ifndef RTSSI_THREAD_H
#define RTSSI_THREAD_H

#include <stdatomic.h>

#include "linux/process.h"

#define RTSSI_MAX_REGISTERS 34

/* A thread's general registers, in the kernel's order for its processor. */
typedef struct rtssi_registers {
    uint64_t words[RTSSI_MAX_REGISTERS];
    size_t count;
} rtssi_registers;

/* All of these are 0 for a processor that we do not know. The first takes places in `words`. */
uint64_t rtssi_register(const rtssi_registers *registers, size_t on_x86_64, size_t on_aarch64);
uint64_t rtssi_link_register(const rtssi_registers *registers); /* x86-64 has none. */
uint64_t rtssi_stack_pointer(const rtssi_registers *registers);
uint64_t rtssi_instruction_pointer(const rtssi_registers *registers);

/* Call `visit` with the id of each thread, until it is true. False with errno if that fails. */
bool rtssi_visit_threads(const rtssi_process *process, bool (*visit)(int id, void *context),
                         void *context);

/* As in ps: R runs, S sleeps and D is deep in the kernel. It is Z once the thread has ended. */
char rtssi_thread_state(const rtssi_process *process, pid_t id);

/* The same in two steps, for one who asks often. The descriptor is -1 after a failure. */
int rtssi_thread_open_state(const rtssi_process *process, pid_t id);
char rtssi_thread_read_state(int descriptor);

/* How often it has left a processor. While it sleeps, this stays the same. */
uint64_t rtssi_thread_switches(const rtssi_process *process, pid_t id);

/* The system call that a thread waits in. */
typedef struct rtssi_call {
    bool is_known; /* False if it runs, or if we may not ask. */
    uint64_t number, arguments[6], stack_pointer, return_address;
} rtssi_call;

rtssi_call rtssi_thread_call(const rtssi_process *process, pid_t id);

/* Whether it goes on after a stop just as it would have: with the same deadline, and whole. */
bool rtssi_call_resumes_exactly(const rtssi_process *process, const rtssi_call *call);

typedef enum rtssi_hold {
    RTSSI_THREAD_LEFT_ASLEEP,
    RTSSI_THREAD_SEIZED,
    RTSSI_THREAD_STOPPING, /* It runs none of its own code, but may still be in the kernel. */
    RTSSI_THREAD_STOPPED,  /* Only now are its registers known. */
    RTSSI_THREAD_FREE,     /* It has been let go, or has ended. */
} rtssi_hold;

typedef struct rtssi_stopped_thread {
    pid_t id;
    _Atomic rtssi_hold hold;
    int signal;      /* The one that it was about to take, or 0. */
    rtssi_call call; /* As it was before the stop. */
    uint64_t switches;
    rtssi_registers registers;
} rtssi_stopped_thread;

/* These four are for a tracer's job. This one returns an errno, or 0; also if the thread ended. */
int rtssi_thread_seize(const rtssi_process *process, rtssi_stopped_thread *thread);
void rtssi_thread_interrupt(rtssi_stopped_thread *thread);
/* See whether a thread that is stopping has stopped or ended. False if it is still stopping. */
bool rtssi_thread_settle(const rtssi_process *process, rtssi_stopped_thread *thread);
/* Let it go, if it has stopped. False if that failed, as it was killed meanwhile. */
bool rtssi_thread_release(rtssi_stopped_thread *thread);

/* Whether it was stopped in a system call, or at the end of one. */
bool rtssi_thread_is_in_call(const rtssi_stopped_thread *thread);

/* Read words of its memory, and return how many there were. A tracer's job may call this. */
size_t rtssi_thread_read(const rtssi_stopped_thread *thread, uint64_t address, void *words,
                         size_t count);

/* Why rtssi_thread_seize() failed. */
rtss_status rtssi_thread_explain(const rtssi_process *process, pid_t id, int cause,
                                 rtss_error *error);

#endif
