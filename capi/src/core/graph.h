/* SPDX-License-Identifier: BSD-3-Clause */
/* A graph whose nodes are numbered as a depth-first search finds them, and its dominators. */
#ifndef RTSSI_GRAPH_H
#define RTSSI_GRAPH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rtssi_node {
    uint32_t parent; /* The node from which the search came to it. Node 0 is the root. */
    uint32_t kind;   /* These two are the caller's. */
    uint64_t bytes;
} rtssi_node;

typedef struct rtssi_edge {
    uint32_t from, to;
} rtssi_edge;

/* Start it as zeros. */
typedef struct rtssi_graph {
    rtssi_node *nodes;
    size_t node_count, node_capacity;
    rtssi_edge *edges; /* Those to a node that the search had found already. */
    size_t edge_count, edge_capacity;
} rtssi_graph;

/* These are false if memory ran out, or past 4,294,967,294 nodes or edges. */
bool rtssi_graph_add_node(rtssi_graph *graph, rtssi_node node);
bool rtssi_graph_add_edge(rtssi_graph *graph, uint32_t from, uint32_t to);

void rtssi_graph_release(rtssi_graph *graph);

/*
 * For each node, the nearest other node that every path from the root to it leads through. That has
 * a lower number. The caller frees the array, which is NULL if memory ran out. This uses up the
 * edges.
 */
uint32_t *rtssi_graph_dominators(rtssi_graph *graph);

#endif
