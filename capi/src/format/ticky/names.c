/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * GHC's names for counters, such as:
 *
 *     $wpair{v r4M1} (Main) (fun)
 *     sat_s4QQ{v} (main:Main) (con: GHC.Types.:{(w) d 66}) in r4M1
 *     Main.main1{v r4LK} (fun)
 */
#include <string.h>

#include "format/ticky.h"

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define MAIN_PACKAGE "main:"

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The length of a unique that is to be left out at `at`, or 0. */
static size_t unique_length(const char *name, const char *at)
{
    if (*at == '{') {
        size_t length = strcspn(at + 1, "{}");
        return at[length + 1] == '}' ? length + 2 : 0;
    }
    if (*at == '_') { /* Only a name with no unique in its braces has one after an underscore. */
        size_t length = 1 + strspn(at + 1, ALPHANUMERIC);
        bool is_generated = at == name + strlen("sat") && starts(name, "sat");
        return starts(at + length, "{v}") || is_generated ? length : 0;
    }
    if (*at == ' ' && at > name && at[-1] == ')' && starts(at, " in ")) {
        size_t length = strlen(" in ") + strspn(at + strlen(" in "), ALPHANUMERIC);
        return at[length] == '\0' ? length : 0;
    }
    /* GHC 8 names the program's own package, and GHC 9 does not. */
    return *at == 'm' && (at == name || at[-1] == '(') && starts(at, MAIN_PACKAGE)
               ? strlen(MAIN_PACKAGE)
               : 0;
}

void rtssi_ticky_key(const char *name, char *key)
{
    for (const char *at = name; *at;) {
        size_t skipped = unique_length(name, at);
        if (skipped == 0)
            *key++ = *at++;
        at += skipped;
    }
    *key = '\0';
}

static const char *after_package(const char *text)
{
    size_t length = strspn(text, ALPHANUMERIC "-.");
    bool is_package =
        text[length] == ':' && !(text[0] >= 'A' && text[0] <= 'Z' && text[length - 1] == '.');
    text += is_package ? length + 1 : 0;
    return text + (*text == ':');
}

/* The length of the capitalised words, each followed by a dot or by `last`, that `text` starts
 * with. */
static size_t module_length(const char *text, char last)
{
    size_t length = 0;
    for (const char *at = text; *at >= 'A' && *at <= 'Z'; at++) {
        at += strspn(at, ALPHANUMERIC "_'");
        if (*at == last)
            length = (size_t)(at - text);
        if (*at != '.')
            break;
    }
    return length;
}

void rtssi_ticky_module(const char *name, char *module)
{
    const char *start = after_package(name);
    size_t length = module_length(start, '.');
    const char *bracket = strstr(name, " (");
    if (length == 0 && bracket && !starts(bracket, " (LNE)")) {
        start = after_package(bracket + strlen(" ("));
        length = module_length(start, ')');
    }
    memcpy(module, length > 0 ? start : "-", length > 0 ? length : 1);
    module[length > 0 ? length : 1] = '\0';
}
