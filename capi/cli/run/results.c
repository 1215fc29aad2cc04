/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/results.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"

static bool is_launcher(const result *process)
{
    return process->role == BUILDER || process->role == RUNNER;
}

static bool is_build_tool(const result *process)
{
    return process->role == BUILDER || process->role == BUILD_HELPER;
}

static bool may_be_wrapper(const result *process)
{
    return process->runtime && process->runtime->launch.is_often_a_wrapper;
}

/* Each name stands once, after a comma and a space. */
static void add_name(name_list *list, const char *name)
{
    list->count++;
    size_t length = strlen(name);
    for (const char *at = list->text; (at = strstr(at, ", ")); at += 2)
        if (strncmp(at + 2, name, length) == 0 && (at[2 + length] == ',' || !at[2 + length]))
            return;
    size_t used = strlen(list->text);
    (void)snprintf(list->text + used, sizeof list->text - used, ", %s", name);
}

static result copy_of(results *r, const result *process)
{
    result copy = *process;
    copy.command = strdup(process->command);
    r->lacked_memory |= !copy.command;
    return copy;
}

static void keep(results *r, const result *process)
{
    if (RTSSI_RESERVE(r->kept, r->kept_capacity, r->kept_count + 1))
        r->kept[r->kept_count++] = copy_of(r, process);
    else
        r->lacked_memory = true;
}

/* A program ends after those that it starts, and after those that build it. So the last counts. */
static void choose(results *r, choice *c, const result *ended)
{
    /* One that is still running counts only if no other does. */
    if (ended->was_read && (ended->ending != LEFT_RUNNING || !c->is_made)) {
        c->candidates++;
        if (!c->is_made || !is_launcher(ended) || is_launcher(&c->chosen)) {
            free(c->chosen.command);
            c->chosen = copy_of(r, ended);
        }
        c->is_made = true;
    }
    /* The program was never built, and the compiler's totals must not pass for the program's. */
    if (ended->status != 0 && ended->role == BUILDER && c->is_made && is_build_tool(&c->chosen)) {
        c->is_made = false;
        r->has_failed_build = true;
    }
}

void results_add(results *r, const result *ended)
{
    if (!ended->is_fork) {
        r->has_other_than_wrappers |= !may_be_wrapper(ended);
        choose(r, may_be_wrapper(ended) ? &r->last_wrapper : &r->last, ended);
    }
    if (ended->role != PROGRAM)
        add_name(&r->left_aside, ended->totals.name);
    else if (r->judges_each)
        keep(r, ended);
}

void results_add_unseen(results *r, const char *name)
{
    add_name(&r->unseen, name);
}

static void leave_wrappers_aside(results *r)
{
    size_t staying = 0;
    for (size_t i = 0; i < r->kept_count; i++) {
        result *process = &r->kept[i];
        if (may_be_wrapper(process) && process->has_started_others) {
            add_name(&r->left_aside, process->totals.name);
            free(process->command);
        } else {
            r->kept[staying++] = *process;
        }
    }
    r->kept_count = staying;
}

void results_settle(results *r)
{
    if (r->has_other_than_wrappers) {
        leave_wrappers_aside(r);
    } else {
        r->last = r->last_wrapper;
        r->last_wrapper = (choice){0};
    }
}

void results_free(results *r)
{
    for (size_t i = 0; i < r->kept_count; i++)
        free(r->kept[i].command);
    free(r->kept);
    free(r->last.chosen.command);
    free(r->last_wrapper.chosen.command);
}
