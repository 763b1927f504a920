/* Two radix passes on the leading bits of the weights leave few links tied, and only those are
 * compared in full. */
#include "adaptive/link_order.h"

enum { MAX_DIGIT_BITS = 11, INSERTION_LIMIT = 6 };

typedef enum rank_part { BY_WEIGHT, BY_LENGTH, BY_ENDS } rank_part;

typedef struct sorter {
    const emst_index *index;
    const emst_link *links;
    emst_record *scratch;
} sorter;

static uint64_t key_of(const sorter *self, uint64_t entry, rank_part part) {
    emst_link link = self->links[(uint32_t)entry];
    if (part == BY_ENDS)
        return emst_edge_ends(self->index->row[link.a], self->index->row[link.b]);
    return emst_double_bits(part == BY_WEIGHT ? emst_link_weight(self->index, link) : link.squared);
}

static void order_few(const sorter *self, uint64_t *order, size_t count) {
    emst_edge_rank ranks[INSERTION_LIMIT];
    for (size_t i = 0; i < count; i++) {
        uint64_t entry = order[i];
        emst_edge_rank rank = emst_link_rank(self->index, self->links[(uint32_t)entry]);
        size_t at = i;
        for (; at > 0 && emst_rank_precedes(rank, ranks[at - 1]); at--) {
            ranks[at] = ranks[at - 1];
            order[at] = order[at - 1];
        }
        ranks[at] = rank;
        order[at] = entry;
    }
}

/* Orders links that agree in the parts of their rank before `part`. */
static void order_ties(const sorter *self, uint64_t *order, size_t count, rank_part part) {
    if (count <= INSERTION_LIMIT) {
        order_few(self, order, count);
        return;
    }
    emst_record *records = self->scratch;
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        records[i] = (emst_record){order[i], key_of(self, order[i], part)};
        differences |= records[i].major ^ records[0].major;
    }
    if (differences) {
        emst_sort_records_into(records, records + count, count);
        for (size_t i = 0; i < count; i++)
            order[i] = records[count + i].minor;
    }
    if (part == BY_ENDS)
        return;
    rank_part next = self->index->squared_core ? part + 1 : BY_ENDS;
    for (size_t begin = 0, end; begin < count; begin = end) {
        uint64_t key = key_of(self, order[begin], part);
        for (end = differences ? begin + 1 : count;
             end < count && key_of(self, order[end], part) == key;)
            end++;
        if (end - begin > 1)
            order_ties(self, order + begin, end - begin, next);
    }
}

static void sort_by_leading_bits(const sorter *self, uint32_t count, uint64_t *order) {
    uint64_t least = UINT64_MAX, greatest = 0, *other = (uint64_t *)self->scratch;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = order[i] = key_of(self, i, BY_WEIGHT);
        least = EMST_MIN(least, key);
        greatest = EMST_MAX(greatest, key);
    }
    int bits = EMST_MIN(32 - __builtin_clz(count), MAX_DIGIT_BITS);
    int shift = EMST_MAX(64 - __builtin_clzll((greatest - least) | 1) - 2 * bits, 0);
    uint32_t mask = (1u << bits) - 1, low[1 << MAX_DIGIT_BITS], high[1 << MAX_DIGIT_BITS];
    memset(low, 0, sizeof *low << bits);
    memset(high, 0, sizeof *high << bits);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = (order[i] - least) >> shift;
        order[i] = key << 32 | i;
        low[key & mask]++;
        high[key >> bits]++;
    }
    for (uint32_t digit = 0, low_start = 0, high_start = 0; digit <= mask; digit++) {
        low_start += low[digit];
        low[digit] = low_start - low[digit];
        high_start += high[digit];
        high[digit] = high_start - high[digit];
    }
    for (uint32_t i = 0; i < count; i++)
        other[low[order[i] >> 32 & mask]++] = order[i];
    for (uint32_t i = 0; i < count; i++)
        order[high[other[i] >> (32 + bits)]++] = other[i];
}

void emst_order_links(const emst_index *index, const emst_link *links, uint32_t count,
                      uint64_t *order, emst_record *scratch) {
    if (count == 0)
        return;
    sorter self = {index, links, scratch};
    sort_by_leading_bits(&self, count, order);
    for (size_t begin = 0, end; begin < count; begin = end) {
        for (end = begin + 1; end < count && order[end] >> 32 == order[begin] >> 32;)
            end++;
        if (end - begin > 1)
            order_ties(&self, order + begin, end - begin, BY_WEIGHT);
    }
}
