/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/retainers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtimes/ghc/heap/kinds.h"
#include "runtimes/ghc/heap/live.h"
#include "table/paths.h"
#include "table/table.h"

/* What the objects of one info table are called. */
typedef struct kind {
    char *name;
    uint64_t key;
    bool is_wanted; /* It is what the option `of` names. */
} kind;

typedef struct analysis {
    rtssi_ghc_marks marks;
    const char *of;
    kind *kinds;
    size_t kind_count;
    uint32_t *dominators;
    uint64_t *retained; /* The bytes that each node keeps alive. */
    rtssi_paths paths;
} analysis;

static bool name_kinds(analysis *a, rtssi_ghc_heap *heap)
{
    a->kinds = calloc(heap->infos.count + 1, sizeof *a->kinds);
    a->kind_count = a->kinds ? heap->infos.count : 0;
    for (size_t node = 1; node < a->marks.graph.node_count; node++) {
        uint32_t place = a->marks.graph.nodes[node].kind;
        if (place >= a->kind_count || a->kinds[place].name)
            continue;
        rtssi_ghc_kind named;
        rtssi_ghc_kind_of(heap, &heap->infos.items[place], &named);
        a->kinds[place] =
            (kind){strdup(named.step), rtssi_key_of_text(0, named.step, strlen(named.step)),
                   a->of && rtssi_ghc_is_named(a->of, &named)};
        if (!a->kinds[place].name)
            return false;
    }
    return a->kinds != NULL;
}

static bool is_thread(uint32_t node_kind)
{
    return node_kind >= GHC_FIRST_THREAD_NODE;
}

/* A thread that holds little is not told apart from the others with its label. */
static void name_root(const analysis *a, uint32_t root_kind, bool holds_much, char *text,
                      size_t capacity)
{
    if (!is_thread(root_kind)) {
        const char *caf =
            holds_much && root_kind < a->kind_count ? a->kinds[root_kind].name : "CAFs";
        (void)snprintf(text, capacity, "%s",
                       root_kind == GHC_STABLE_POINTERS_NODE ? "stable pointer"
                       : root_kind == GHC_WEAK_POINTERS_NODE ? "weak pointer"
                                                             : caf);
        return;
    }
    const rtssi_ghc_live_thread *thread = &a->marks.threads[root_kind - GHC_FIRST_THREAD_NODE];
    size_t length = (size_t)(holds_much ? snprintf(text, capacity, "thread %" PRIu32, thread->id)
                                        : snprintf(text, capacity, "threads"));
    if (thread->label)
        (void)snprintf(text + length, capacity - length, " \"%s\"", thread->label);
}

/* The first step towards a node that only the whole of the roots keep alive. */
static uint32_t first_step(analysis *a, uint32_t node, uint32_t root)
{
    char root_name[600];
    char name[sizeof root_name + 16];
    name_root(a, a->marks.graph.nodes[root].kind,
              RTSSI_IS_WORTH_A_ROW(a->retained[node], a->retained[0]), root_name, sizeof root_name);
    (void)snprintf(name, sizeof name, "%s%s", root_name, node == root ? "" : " and others");
    return rtssi_paths_step(&a->paths, RTSSI_FIRST_STEP, name,
                            rtssi_key_of_text(0, name, strlen(name)), false);
}

/* Once a node has its step, that takes the place of its dominator, which comes before it. */
static void assign_steps(analysis *a)
{
    const rtssi_graph *graph = &a->marks.graph;
    uint32_t *steps = a->dominators;
    bool wants_threads = a->of && strcmp(a->of, "TSO") == 0;
    for (uint32_t node = 1, root = 0; node < graph->node_count && !a->paths.lacks_memory; node++) {
        const rtssi_node *n = &graph->nodes[node];
        root = n->parent == 0 ? node : root;
        uint32_t step =
            a->dominators[node] == 0 ? first_step(a, node, root) : steps[a->dominators[node]];
        bool is_step = node != root && n->kind < a->kind_count;
        kind k =
            is_step ? a->kinds[n->kind] : (kind){.is_wanted = wants_threads && is_thread(n->kind)};
        if (is_step)
            step = rtssi_paths_step(&a->paths, step, k.name, k.key, k.is_wanted);
        steps[node] = step;
        if (a->paths.lacks_memory || (a->of && !k.is_wanted))
            continue;
        a->paths.steps[step].bytes += n->bytes;
        a->paths.steps[step].count += !is_step || k.key == a->paths.steps[step].key;
    }
}

static bool analyse(analysis *a, rtssi_ghc_heap *heap, rtss_table *table)
{
    rtssi_graph *graph = &a->marks.graph;
    rtssi_log_line(&heap->log, RTSS_LOG_PROGRESS, "finding what holds %zu objects",
                   graph->node_count);
    a->dominators = rtssi_graph_dominators(graph);
    a->retained = calloc(graph->node_count + 1, sizeof *a->retained);
    if (!a->dominators || !a->retained || !name_kinds(a, heap))
        return false;
    for (size_t node = graph->node_count; node-- > 1;) {
        a->retained[node] += graph->nodes[node].bytes;
        a->retained[a->dominators[node]] += a->retained[node];
    }
    assign_steps(a);
    rtssi_table_set(table, "total_bytes", a->retained[0]);
    rtssi_paths_to_table(&a->paths, a->of != NULL, a->retained[0], table);
    if (a->of && rtss_table_row_count(table) == 0)
        rtssi_table_note(table, "No live object is named %.200s. The live census lists the names.",
                         a->of);
    rtssi_ghc_names_note(heap->names, table);
    return !a->paths.lacks_memory;
}

rtss_status rtssi_ghc_find_retainers(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error)
{
    analysis a = {.marks = {.wants_graph = true}, .of = heap->options->of};
    rtss_status status = rtssi_ghc_find_live(heap, &a.marks, table, error);
    if (status == RTSS_OK)
        status = analyse(&a, heap, table) ? rtssi_target_check(heap->target, error)
                                          : RTSSI_FAIL_MEMORY(error);
    for (size_t i = 0; i < a.kind_count; i++)
        free(a.kinds[i].name);
    free(a.kinds);
    free(a.dominators);
    free(a.retained);
    rtssi_paths_release(&a.paths);
    rtssi_ghc_marks_release(&a.marks);
    return status;
}
