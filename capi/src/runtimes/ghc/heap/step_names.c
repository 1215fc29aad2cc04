/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/step_names.h"

#include <stdio.h>

/* A primitive and the constructor that wraps it get one name, and so become one step. */
static const char *const familiar[][2] = {
    {"STACK", ""},         {"MUT_VAR", "IORef"},  {"STRef.STRef", "IORef"},
    {"MVAR", "MVar"},      {"MVar.MVar", "MVar"}, {"TVAR", "TVar"},
    {"Sync.TVar", "TVar"}, {"Types.:", "list"},   {"Types.I#", "Int"},
};

/* The last parts of module names that say nothing about the type. */
static const char *const vague[] = {"Internal", "Base", "Strict", "Lazy", "Type", "Prim"};

static bool is_vague(const char *part, size_t length)
{
    for (size_t i = 0; i < RTSSI_COUNT(vague); i++)
        if (strlen(vague[i]) == length && strncmp(part, vague[i], length) == 0)
            return true;
    return false;
}

/* From containers:Data.Map.Internal.Bin to Map.Bin. An operator may have dots in it too. */
static void shorten(const char *full, char *text, size_t capacity)
{
    const char *colon = strchr(full, ':');
    const char *rest = colon ? colon + 1 : full;
    const char *module = NULL;
    size_t module_length = 0;
    for (size_t length; *rest >= 'A' && *rest <= 'Z' && rest[length = strcspn(rest, ".")] == '.';
         rest += length + 1) {
        if (!module || !is_vague(rest, length)) {
            module = rest;
            module_length = length + 1;
        }
    }
    (void)snprintf(text, capacity, "%.*s%s", (int)module_length, module ? module : "", rest);
}

char *rtssi_ghc_step_name(const rtssi_ghc_info *info, const rtssi_ghc_name *name)
{
    char text[512];
    const char *place = name->location ? name->location : name->module;
    if (info->family == GHC_CONSTR)
        shorten(name->name, text, sizeof text);
    else
        (void)snprintf(text, sizeof text, place ? "%s (%s)" : "%s", name->name, place);
    for (size_t i = 0; i < RTSSI_COUNT(familiar); i++)
        if (strcmp(text, familiar[i][0]) == 0)
            return strdup(familiar[i][1]);
    return strdup(text);
}

bool rtssi_ghc_is_named(const char *wanted, const char *name, const char *step_name)
{
    size_t length = strlen(wanted);
    size_t before = strlen(name) - length;
    if (length <= strlen(name) && strcmp(name + before, wanted) == 0 &&
        (before == 0 || name[before - 1] == '.' || name[before - 1] == ':'))
        return true;
    /* THUNK stands for THUNK@0x4087f0 and all the others. */
    return strcmp(wanted, step_name) == 0 ||
           (strncmp(name, wanted, length) == 0 && name[length] == '@');
}
