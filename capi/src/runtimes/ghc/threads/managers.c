/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/managers.h"

#define MAX_SEARCHED 32
#define TIMEOUT_DEPTH 5
#define CALLBACK_DEPTH 3
/* The I/O manager has an array of 32 tables. A handler has its bounds, and then the descriptor. */
#define LAST_TABLE 31

typedef enum role {
    NO_ROLE,
    OF_A_MANAGER,
    DESCRIPTOR_KEY,
    QUEUE,      /* Of timers. Before GHC 8.4 it is of a kind that we do not search. */
    QUEUE_NODE, /* A callback and two subtrees; then a key, the time, and the bit that they differ
                   in. */
    QUEUE_LEAF,
} role;

void rtssi_ghc_managers_release(rtssi_ghc_managers *managers)
{
    rtssi_index_release(&managers->roles);
    rtssi_index_release(&managers->irrelevant);
}

static role role_by_name(const char *description)
{
    const char *name = strstr(description, ".Event.");
    if (!name || !strstr(description, ":GHC."))
        return NO_ROLE;
    name += strlen(".Event.");
    if (strncmp(name, "PSQ.", 4) == 0)
        return strcmp(name, "PSQ.Bin") == 0   ? QUEUE_NODE
               : strcmp(name, "PSQ.Tip") == 0 ? QUEUE_LEAF
                                              : QUEUE;
    return strcmp(name, "Manager.FdKey") == 0 ? DESCRIPTOR_KEY : OF_A_MANAGER;
}

static role role_of(rtssi_ghc_managers *m, const rtssi_ghc_viewed *object)
{
    uint32_t known = object->info.family == GHC_CONSTR
                         ? rtssi_index_find(&m->roles, object->info.address)
                         : NO_ROLE;
    if (known == RTSSI_NO_PLACE) {
        char description[128];
        rtssi_target_read_string(m->view->heap->target,
                                 rtssi_ghc_info_offset(&object->info, object->info.extra[0]),
                                 description, sizeof description);
        known = role_by_name(description);
        rtssi_index_add(&m->roles, object->info.address, known);
    }
    return (role)known;
}

static uint64_t field(const rtssi_ghc_viewed *object, size_t index)
{
    return object->words[object->first + index];
}

/* What an IORef holds now. */
static bool view_content(rtssi_ghc_managers *m, uint64_t variable, rtssi_ghc_viewed *content)
{
    return rtssi_ghc_view_object(
        m->view,
        rtssi_target_follow(m->view->heap->target, variable + UINT64_C(8) * GHC_MUT_VAR_VALUE),
        content);
}

bool rtssi_ghc_awaits_descriptor(rtssi_ghc_managers *m, const rtssi_ghc_viewed *handler,
                                 int *descriptor)
{
    bool has_tables = false;
    bool has_manager = false;
    *descriptor = -1;
    for (size_t i = handler->pointers + 1; i + 1 < handler->pointers + handler->others; i++)
        if (field(handler, i - 1) == 0 && field(handler, i) == LAST_TABLE)
            *descriptor = (int32_t)field(handler, i + 1);
    for (size_t i = 0; i < handler->pointers && handler->others >= 2; i++) {
        rtssi_ghc_viewed part;
        if (!rtssi_ghc_view_object(m->view, field(handler, i), &part))
            continue;
        has_tables |= part.info.family == GHC_MUT_ARR_PTRS;
        has_manager |= role_of(m, &part) != NO_ROLE;
        if (role_of(m, &part) == DESCRIPTOR_KEY)
            *descriptor = (int32_t)field(&part, part.pointers);
    }
    return has_tables && has_manager;
}

/* A search outwards from one object, nearest first, through constructors and closures. */
typedef struct search {
    uint64_t pointers[MAX_SEARCHED];
    int depths[MAX_SEARCHED];
    size_t next, count;
} search;

static void add_fields(search *s, const rtssi_ghc_viewed *object, int depth)
{
    for (size_t i = 0; i < object->pointers && s->count < MAX_SEARCHED && depth > 0; i++) {
        s->pointers[s->count] = field(object, i);
        s->depths[s->count++] = depth - 1;
    }
}

static bool view_next(rtssi_ghc_managers *m, search *s, rtssi_ghc_viewed *object)
{
    while (s->next < s->count) {
        size_t at = s->next++;
        if (rtssi_ghc_view_object(m->view, s->pointers[at], object)) {
            add_fields(s, object, s->depths[at]);
            return true;
        }
    }
    return false;
}

static bool find_queue(rtssi_ghc_managers *m, const rtssi_ghc_viewed *handler, int depth,
                       rtssi_ghc_viewed *queue)
{
    search s = {.count = 0};
    add_fields(&s, handler, depth);
    for (rtssi_ghc_viewed object; view_next(m, &s, &object);)
        if (object.info.family == GHC_MUT_VAR && view_content(m, object.address, queue) &&
            role_of(m, queue) >= QUEUE)
            return true;
    return false;
}

static bool leads_to(rtssi_ghc_managers *m, uint64_t callback, uint64_t wanted)
{
    search s = {{callback}, {CALLBACK_DEPTH}, 0, 1};
    for (rtssi_ghc_viewed object; view_next(m, &s, &object);)
        if (object.address == wanted)
            return true;
    return false;
}

/* When the timer with this key is due, if its callback leads to the object; else 0. */
static int64_t look_up(rtssi_ghc_managers *m, rtssi_ghc_viewed node, uint64_t key, uint64_t woken)
{
    for (int depth = 0;
         depth <= 64 && role_of(m, &node) >= QUEUE_NODE && node.pointers > 0 && node.others >= 2;
         depth++) {
        if (field(&node, node.pointers) == key)
            return leads_to(m, field(&node, 0), woken) ? (int64_t)field(&node, node.pointers + 1)
                                                       : 0;
        if (node.pointers != 3 || node.others != 3 ||
            !rtssi_ghc_view_object(m->view, field(&node, key & field(&node, 5) ? 2 : 1), &node))
            break;
    }
    return 0;
}

/* A handler has the key of its timer as its last word, or else in a box. */
static int64_t due_time(rtssi_ghc_managers *m, const rtssi_ghc_viewed *handler,
                        const rtssi_ghc_viewed *queue, uint64_t woken)
{
    int64_t due_ns =
        handler->others
            ? look_up(m, *queue, field(handler, handler->pointers + handler->others - 1), woken)
            : 0;
    rtssi_ghc_viewed box;
    for (size_t i = 0; i < handler->pointers && due_ns == 0; i++)
        if (rtssi_ghc_view_object(m->view, field(handler, i), &box) &&
            box.info.family == GHC_CONSTR && box.pointers == 0 && box.others == 1)
            due_ns = look_up(m, *queue, field(&box, 0), woken);
    return RTSSI_MAX(due_ns, 0);
}

bool rtssi_ghc_awaits_timer(rtssi_ghc_managers *m, const rtssi_ghc_viewed *handler, uint64_t mvar,
                            int64_t *due_ns)
{
    rtssi_ghc_viewed queue;
    if (!find_queue(m, handler, 1, &queue))
        return false;
    *due_ns = due_time(m, handler, &queue, mvar);
    return true;
}

int64_t rtssi_ghc_timeout_of(rtssi_ghc_managers *m, const rtssi_ghc_viewed *handler, uint64_t tso)
{
    /* It is the handler of a `bracket`, with the action that cleans up and the key. */
    uint64_t code = handler->info.address;
    rtssi_ghc_viewed part;
    for (size_t i = 0; i < handler->pointers; i++)
        if (rtssi_ghc_view_object(m->view, field(handler, i), &part) && part.info.family == GHC_FUN)
            code = code * 31 + part.info.address;
    if (rtssi_index_find(&m->irrelevant, code) != RTSSI_NO_PLACE)
        return 0;
    rtssi_ghc_viewed queue;
    if (find_queue(m, handler, TIMEOUT_DEPTH, &queue))
        return due_time(m, handler, &queue, tso);
    if (rtssi_ghc_view_check(m->view, NULL) == RTSS_OK)
        rtssi_index_add(&m->irrelevant, code, 0);
    return 0;
}
