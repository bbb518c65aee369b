/* Time by region, and by stack of regions: of one thread, or of many. */
#pragma once

#include "base/column.h"
#include "base/intmap.h"

enum {
    TREE_ROOT = 0, /* both the node and the entry of what is outside every region */
};

typedef struct {
    int64_t region; /* its grouping's key */
    uint64_t calls;
    int64_t inclusive_ns, exclusive_ns;

    /* In a thread's tree. */
    size_t open_count;
    int64_t opened_ns;

    /* In a sum of threads. */
    uint32_t thread_count, busiest_thread;
    int64_t busiest_ns; /* its exclusive time */
} TreeEntry;

/* A stack. Its parent has a lower number. */
typedef struct {
    uint32_t parent, entry;
    int64_t exclusive_ns;
} TreeNode;

typedef struct {
    Pool *pool;
    COLUMN(TreeEntry) entries;
    COLUMN(TreeNode) nodes;
    IntMap entry_numbers, node_numbers;
} CallTree;

void calltree_init(CallTree *tree, Pool *pool);
/* Leaves only the root, as after calltree_init. */
void calltree_restart(CallTree *tree);
void calltree_clear(CallTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallTree, calltree_clear)

/* The node of a region that is entered from `parent`. It is added if it is new. */
uint32_t calltree_child(CallTree *tree, uint32_t parent, int64_t region);
void calltree_add_thread(CallTree *sum, const CallTree *tree, uint32_t thread);
