/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/results.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"

/* Whether it is one of `names`, perhaps with a version, as in ghc-9.6.2. */
static bool is_among(const char *name, const char *const *names)
{
    for (; names && *names; names++) {
        size_t length = strlen(*names);
        if (strncmp(name, *names, length) == 0 &&
            (name[length] == '\0' || name[length - 1] == '_' ||
             (name[length] == '-' && isdigit((unsigned char)name[length + 1]))))
            return true;
    }
    return false;
}

typedef enum role {
    PROGRAM,
    BUILDER,
    RUNNER,
    BUILD_HELPER,
} role;

/* Only a program's own runtime is asked, since one runtime's tool may be another's benchmark. */
static role role_of(const rtssi_runtime *runtime, const char *name)
{
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each; each++) {
        const rtssi_launch *launch = &(*each)->launch;
        if (runtime && runtime != *each)
            continue;
        if (is_among(name, launch->builders))
            return BUILDER;
        if (is_among(name, launch->runners))
            return RUNNER;
        if (is_among(name, launch->build_helpers))
            return BUILD_HELPER;
    }
    return PROGRAM;
}

static role role_of_result(const result *process)
{
    return role_of(process->runtime, process->totals.name);
}

bool results_is_launcher(const rtssi_runtime *runtime, const char *name)
{
    return role_of(runtime, name) == BUILDER || role_of(runtime, name) == RUNNER;
}

static bool is_launcher(const result *process)
{
    return results_is_launcher(process->runtime, process->totals.name);
}

static bool is_build_tool(const result *process)
{
    return role_of_result(process) == BUILDER || role_of_result(process) == BUILD_HELPER;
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

static bool meets_a_condition(const conditions *all, const rtss_stats *stats)
{
    bool holds;
    for (size_t i = 0; i < all->count; i++)
        if (rtssi_condition_test(&all->items[i], stats, &holds) == RTSS_OK && holds)
            return true;
    return false;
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
    if (ended->status != 0 && !r->wanted_name && role_of_result(ended) == BUILDER && c->is_made &&
        is_build_tool(&c->chosen)) {
        c->is_made = false;
        r->has_failed_build = true;
    }
}

void results_add(results *r, const result *ended)
{
    r->has_other_than_wrappers |= !may_be_wrapper(ended);
    choose(r, may_be_wrapper(ended) ? &r->last_wrapper : &r->last, ended);
    if (!r->wanted_name && role_of_result(ended) != PROGRAM)
        add_name(&r->left_aside, ended->totals.name);
    else if (r->is_each ||
             (ended->was_read && meets_a_condition(r->conditions, &ended->totals.stats)))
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
        if (may_be_wrapper(&r->kept[i])) {
            add_name(&r->left_aside, r->kept[i].totals.name);
            free(r->kept[i].command);
        } else {
            r->kept[staying++] = r->kept[i];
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
