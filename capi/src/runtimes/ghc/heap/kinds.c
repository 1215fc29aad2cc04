/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/kinds.h"

#include <inttypes.h>
#include <stdio.h>

#include "runtimes/ghc/code/modules.h"

#define COPY(into, ...) (void)snprintf(into, sizeof(into), __VA_ARGS__)

/* A primitive and the constructor that wraps it get one name. */
static const struct {
    const char *name, *step, *description;
} familiar[] = {
    {"Types.:", "list", "list cell"},
    {"Types.I#", "Int", "boxed Int"},
    {"Types.C#", "Char", "boxed Char"},
    {"Types.D#", "Double", "boxed Double"},
    {"Types.W#", "Word", "boxed Word"},
    {"Tuple.(,)", "pair", "pair"},
    {"Tuple.Tuple2", "pair", "pair"},
    {"MUT_VAR", "IORef", "IORef"},
    {"STRef.STRef", "IORef", "boxed IORef"},
    {"MVAR", "MVar", "MVar"},
    {"MVar.MVar", "MVar", "boxed MVar"},
    {"TVAR", "TVar", "TVar"},
    {"Sync.TVar", "TVar", "boxed TVar"},
    {"ARR_WORDS", "bytes", "bytes of a ByteString, Text or unboxed array"},
    {"MUT_ARR_PTRS", "array", "mutable array"},
    {"MUT_ARR_PTRS_FROZEN", "array", "array"},
    {"SMALL_MUT_ARR_PTRS", "array", "small mutable array"},
    {"SMALL_MUT_ARR_PTRS_FROZEN", "array", "small array"},
    {"STACK", "stack", "stack of a thread"},
    {"TSO", "thread", "thread"},
    {"WEAK", "weak pointer", "weak pointer"},
    {"BLACKHOLE", "evaluated thunk", "what is left of an evaluated thunk"},
    {"COMPACT_NFDATA", "compact region", "compact region"},
    {"TREC_CHUNK", "transaction", "record of an STM transaction"},
};

/*
 * By how its name starts, less the package. The constructors of one structure share a step where
 * the first of them changes with its size.
 */
static const struct {
    const char *start, *step;
    rtssi_ghc_role role;
} roles[] = {
    {"MUT_VAR", NULL, GHC_CELL},
    {"MVAR", NULL, GHC_CELL},
    {"TVAR", NULL, GHC_CELL},
    {"Control.Concurrent.Chan.Chan", "Chan", GHC_CELL},
    {"Control.Concurrent.STM.TChan.TChan", "TChan", GHC_CELL},
    {"Control.Concurrent.STM.TQueue.TQueue", "TQueue", GHC_CELL},
    {"Control.Concurrent.STM.TBQueue.TBQueue", "TBQueue", GHC_CELL},
    {"GHC.STRef.STRef", NULL, GHC_BOX},
    {"GHC.MVar.MVar", NULL, GHC_BOX},
    {"GHC.Conc.Sync.TVar", NULL, GHC_BOX},
    {"GHC.Internal.STRef.STRef", NULL, GHC_BOX},
    {"GHC.Internal.MVar.MVar", NULL, GHC_BOX},
    {"GHC.Internal.Conc.Sync.TVar", NULL, GHC_BOX},
    {"GHC.Types.:", NULL, GHC_LIST},
    {"GHC.Internal.Types.:", NULL, GHC_LIST},
    {"GHC.Types.C#", NULL, GHC_CHAR},
    {"GHC.Internal.Types.C#", NULL, GHC_CHAR},
    {"GHC.ForeignPtr.PlainPtr", NULL, GHC_BUFFER_WRAPPER},
    {"GHC.ForeignPtr.MallocPtr", NULL, GHC_BUFFER_WRAPPER},
    {"GHC.Internal.ForeignPtr.PlainPtr", NULL, GHC_BUFFER_WRAPPER},
    {"GHC.Internal.ForeignPtr.MallocPtr", NULL, GHC_BUFFER_WRAPPER},
    {"MUT_ARR_PTRS", NULL, GHC_COLLECTION},
    {"SMALL_MUT_ARR_PTRS", NULL, GHC_COLLECTION},
    {"Data.Map.", NULL, GHC_COLLECTION},
    {"Data.Set.", NULL, GHC_COLLECTION},
    {"Data.IntMap.", "IntMap", GHC_COLLECTION},
    {"Data.IntSet.", "IntSet", GHC_COLLECTION},
    {"Data.Sequence.", "Seq", GHC_COLLECTION},
    {"Data.HashMap.", "HashMap", GHC_COLLECTION},
    {"Data.ByteString.Internal.PS", "ByteString", GHC_BYTE_SLICE},
    {"Data.ByteString.Internal.BS", "ByteString", GHC_BYTE_SLICE},
    {"Data.ByteString.Internal.Type.BS", "ByteString", GHC_BYTE_SLICE},
    {"Data.ByteString.Lazy.Internal.Chunk", "lazy ByteString", GHC_BYTE_SLICE},
    {"Data.Text.Internal.Text", "Text", GHC_UTF8_SLICE},
    {"Data.Text.Internal.Lazy.Chunk", "lazy Text", GHC_UTF8_SLICE},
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

static const char *without_package(const char *name)
{
    size_t length = strcspn(name, ":");
    return name + (name[length] && name[length + 1] ? length + 1 : 0);
}

/* From Data.Map.Internal.Bin to Map.Bin. */
static void shorten(const char *qualified, rtssi_ghc_kind *kind)
{
    const char *last = rtssi_ghc_unqualified(qualified);
    const char *module = qualified;
    size_t module_length = 0;
    for (const char *part = qualified; part < last; part += strcspn(part, ".") + 1) {
        if (part == qualified || !is_vague(part, strcspn(part, "."))) {
            module = part;
            module_length = strcspn(part, ".") + 1;
        }
    }
    COPY(kind->step, "%.*s%s", (int)module_length, module, last);
}

static bool is_code(const rtssi_ghc_info *info)
{
    return info->family >= GHC_FUN && info->family <= GHC_THUNK_STATIC;
}

/* The name that stays the same from run to run. It fills `place` for code. */
static void write_name(rtssi_ghc_heap *heap, const rtssi_ghc_info *info, rtssi_ghc_place *place,
                       char *name, size_t capacity)
{
    name[0] = '\0';
    if (info->family == GHC_CONSTR)
        rtssi_target_read_string(heap->target, rtssi_ghc_info_offset(info, info->extra[0]), name,
                                 capacity);
    if (is_code(info)) {
        rtssi_ghc_place_of(heap->names, info->address, place);
        (void)snprintf(name, capacity, "%s@%s",
                       info->family == GHC_THUNK_STATIC ? "CAF"
                       : info->family == GHC_THUNK      ? "THUNK"
                                                        : "FUN",
                       place->address);
    }
    if (!name[0])
        (void)snprintf(name, capacity, "%s", rtssi_ghc_type_name(info->type));
}

static void describe_data(rtssi_ghc_kind *kind)
{
    COPY(kind->description, "%s", without_package(kind->name));
    shorten(without_package(kind->name), kind);
    for (size_t i = 0; i < RTSSI_COUNT(familiar); i++) {
        if (strcmp(kind->step, familiar[i].name) == 0 &&
            (!strchr(kind->name, ':') || strncmp(kind->description, "GHC.", 4) == 0)) {
            COPY(kind->description, "%s", familiar[i].description);
            COPY(kind->step, "%s", familiar[i].step);
            return;
        }
    }
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void assign_role(rtssi_ghc_kind *kind)
{
    for (size_t i = 0; i < RTSSI_COUNT(roles) && kind->role == GHC_PLAIN; i++) {
        if (!starts_with(without_package(kind->name), roles[i].start))
            continue;
        kind->role = roles[i].role;
        if (roles[i].step)
            COPY(kind->step, "%s", roles[i].step);
    }
    /* The package text has used UTF-8 since its version 2. */
    if (kind->role == GHC_UTF8_SLICE && starts_with(kind->name, "text-1."))
        kind->role = GHC_UTF16_SLICE;
}

static void describe_pair(rtssi_ghc_heap *heap, const rtssi_ghc_info *info, rtssi_ghc_kind *kind)
{
    const rtssi_ghc_info *subject = &heap->infos.items[info->subject];
    char name[sizeof kind->name];
    char label[RTSSI_GHC_MAX_PLACE];
    char field[32] = "";
    write_name(heap, subject, &kind->place, name, sizeof name);
    if (info->family == GHC_THUNK_SELECTOR)
        COPY(field, "field %" PRIu64 " of ", info->layout + 1);
    COPY(kind->applies, "%s%s", field, name);
    const char *verb = info->family == GHC_PAP ? "partial application of"
                       : field[0]              ? "thunk that selects"
                                               : "thunk that calls";
    const char *noun = subject->family == GHC_FUN     ? "a closure in "
                       : subject->family == GHC_THUNK ? "a thunk in "
                                                      : "";
    COPY(kind->description, "%s %s%s%.760s", verb, field, noun,
         is_code(subject) ? rtssi_ghc_place_label(&kind->place, true, label)
                          : without_package(name));
}

void rtssi_ghc_kind_of(rtssi_ghc_heap *heap, const rtssi_ghc_info *info, rtssi_ghc_kind *kind)
{
    char label[RTSSI_GHC_MAX_PLACE];
    memset(kind, 0, sizeof *kind);
    write_name(heap, info, &kind->place, kind->name, sizeof kind->name);
    if (info->subject != RTSSI_NO_PLACE) {
        kind->place = (rtssi_ghc_place){0};
        describe_pair(heap, info, kind);
    } else if (is_code(info)) {
        const char *noun = info->family == GHC_THUNK          ? "thunk in"
                           : info->family == GHC_THUNK_STATIC ? "top-level value"
                                                              : "closure in";
        COPY(kind->description, "%s %s", noun, rtssi_ghc_place_label(&kind->place, true, label));
    } else {
        describe_data(kind);
        assign_role(kind);
        return;
    }
    COPY(kind->step, "%s", kind->description);
}

static bool ends_in(const char *name, const char *wanted)
{
    size_t length = strlen(wanted);
    size_t before = strlen(name) - length;
    return length <= strlen(name) && strcmp(name + before, wanted) == 0 &&
           (before == 0 || name[before - 1] == '.' || name[before - 1] == ':');
}

bool rtssi_ghc_is_named(const char *wanted, const rtssi_ghc_kind *kind)
{
    /* THUNK stands for THUNK@0x4087f0 and all the others. */
    size_t length = strlen(wanted);
    return length > 0 &&
           (ends_in(kind->name, wanted) || ends_in(kind->place.function, wanted) ||
            strcmp(wanted, kind->step) == 0 || strcmp(wanted, kind->description) == 0 ||
            (strncmp(kind->name, wanted, length) == 0 && kind->name[length] == '@'));
}
