#include "analysis/calltree.h"

#include "base/intmap.h"

static uint32_t find_entry(CallTree *tree, int64_t region)
{
    uint32_t entry = intmap_number(&tree->entry_numbers, region);
    if (G_LIKELY(entry < tree->entries.count))
        return entry;
    column_push(tree->pool, &tree->entries, (TreeEntry){region});
    return entry;
}

void calltree_restart(CallTree *tree)
{
    tree->entries.count = tree->nodes.count = 0;
    intmap_restart(&tree->entry_numbers);
    intmap_restart(&tree->node_numbers);
    column_push(tree->pool, &tree->nodes, (TreeNode){TREE_ROOT, find_entry(tree, 0)});
}

void calltree_init(CallTree *tree, Pool *pool)
{
    *tree = (CallTree){pool};
    calltree_restart(tree);
}

void calltree_clear(CallTree *tree)
{
    column_clear(&tree->entries);
    column_clear(&tree->nodes);
    intmap_clear(&tree->entry_numbers);
    intmap_clear(&tree->node_numbers);
}

uint32_t calltree_child(CallTree *tree, uint32_t parent, int64_t region)
{
    uint32_t entry = find_entry(tree, region);
    /* The root has no key. */
    uint32_t node = intmap_number(&tree->node_numbers, pair_key(parent, entry)) + 1;
    if (G_UNLIKELY(node == tree->nodes.count))
        column_push(tree->pool, &tree->nodes, (TreeNode){parent, entry});
    return node;
}

static void add_entry(CallTree *sum, const CallTree *tree, size_t number, uint32_t thread)
{
    const TreeEntry *from = &tree->entries.at[number];
    uint32_t sum_number = find_entry(sum, from->region);
    TreeEntry *to = &sum->entries.at[sum_number];
    to->calls += from->calls;
    to->inclusive_ns += from->inclusive_ns;
    to->exclusive_ns += from->exclusive_ns;
    if (to->thread_count++ == 0 || from->exclusive_ns > to->busiest_ns) {
        to->busiest_ns = from->exclusive_ns;
        to->busiest_thread = thread;
    }
}

void calltree_add_thread(CallTree *sum, const CallTree *tree, uint32_t thread)
{
    for (size_t i = 0; i < tree->entries.count; i++)
        add_entry(sum, tree, i, thread);
    pool_auto uint32_t *in_sum = pool_array(sum->pool, uint32_t, tree->nodes.count);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const TreeNode *node = &tree->nodes.at[i];
        in_sum[i] = i == TREE_ROOT ? TREE_ROOT
                                   : calltree_child(sum, in_sum[node->parent],
                                                    tree->entries.at[node->entry].region);
        sum->nodes.at[in_sum[i]].exclusive_ns += node->exclusive_ns;
    }
}
