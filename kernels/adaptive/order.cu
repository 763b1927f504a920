/* The Morton sort. Distinct points that share a code form a crowd, which is quantised again in its
 * own cube, so that an outlier cannot flatten the rest. All the crowds of a level sort at once. */
#include "adaptive/tree.cuh"
#include "shared/morton.h"
#include "shared/ordered_bits.h"

namespace emst_cuda::adaptive {
namespace {

constexpr uint32_t MEMBERS_PER_THREAD = 32;

/* The points that a level sorts. Its members are in the order of their places. */
struct level {
    uint32_t depth, member_count, crowd_count;
    array<uint32_t> places, crowds, rows;
    array<uint64_t> keys; /* the crowd, then as much of the code as fits */
};

EMST_ANYWHERE inline uint32_t bit_width(uint64_t value) {
#ifdef __CUDA_ARCH__
    return 64 - __clzll(static_cast<long long>(value));
#else
    return value ? 64 - static_cast<uint32_t>(__builtin_clzll(value)) : 0;
#endif
}

/* The least of each coordinate and of its negation, as ordered bits. */
template <uint32_t D>
struct extremes {
    uint64_t low[D], negated_high[D];
};

template <uint32_t D>
array<extremes<D>> measure_crowds(session &gpu, level now) {
    emst_point_view points = gpu.points;
    array<extremes<D>> all = gpu.allocate_filled<extremes<D>>(now.crowd_count, 0xFF);
    gpu.for_each((now.member_count - 1) / MEMBERS_PER_THREAD + 1, [=] EMST_KERNEL(uint32_t thread) {
        uint32_t member = thread * MEMBERS_PER_THREAD;
        uint32_t end = EMST_MIN(member + MEMBERS_PER_THREAD, now.member_count);
        while (member < end) {
            uint32_t crowd = now.crowds[member];
            extremes<D> seen;
            for (uint32_t axis = 0; axis < D; axis++)
                seen.low[axis] = seen.negated_high[axis] = UINT64_MAX;
            for (; member < end && now.crowds[member] == crowd; member++) {
                position<double, D> point = position_of_row<D>(points, now.rows[member]);
                for (uint32_t axis = 0; axis < D; axis++) {
                    uint64_t bits = emst_ordered_bits(point.at[axis]);
                    seen.low[axis] = EMST_MIN(seen.low[axis], bits);
                    seen.negated_high[axis] = EMST_MIN(seen.negated_high[axis], ~bits);
                }
            }
            for (uint32_t axis = 0; axis < D; axis++) {
                atomic_lower(all[crowd].low[axis], seen.low[axis]);
                atomic_lower(all[crowd].negated_high[axis], seen.negated_high[axis]);
            }
        }
    });
    return all;
}

template <uint32_t D>
void write_keys(session &gpu, level now, uint32_t crowd_bits) {
    session::scope temporaries(gpu);
    emst_point_view points = gpu.points;
    array<extremes<D>> cubes = measure_crowds<D>(gpu, now);
    gpu.for_each(now.member_count, [=] EMST_KERNEL(uint32_t member) {
        uint64_t crowd = now.crowds[member];
        double low[D], side = EMST_SMALLEST_CUBE;
        for (uint32_t axis = 0; axis < D; axis++) {
            low[axis] = emst_ordered_double(cubes[crowd].low[axis]);
            side = fmax(side, emst_ordered_double(~cubes[crowd].negated_high[axis]) - low[axis]);
        }
        position<double, D> point = position_of_row<D>(points, now.rows[member]);
        uint64_t code = emst_morton_code(point.at, low, emst_morton_scale(side, D), D);
        now.keys[member] = crowd_bits ? crowd << (64 - crowd_bits) | code >> crowd_bits : code;
    });
}

template <uint32_t D>
EMST_KERNEL_INLINE bool are_apart(const emst_point_view &points, uint32_t u, uint32_t v) {
    position<double, D> a = position_of_row<D>(points, u), b = position_of_row<D>(points, v);
    bool apart = false;
    for (uint32_t axis = 0; axis < D; axis++)
        apart |= fabs(a.at[axis] - b.at[axis]) >= EMST_SMALLEST_CUBE;
    return apart;
}

/* Writes a sorted level into the order, and flags each member that shares its key with the next but
 * is not its twin. Returns whether there is any. */
template <uint32_t D>
bool record_level(session &gpu, level now, uint32_t crowd_bits, morton_order order,
                  array<uint8_t> clashes) {
    emst_point_view points = gpu.points;
    array<uint32_t> any_clash = gpu.allocate_filled<uint32_t>(1, 0);
    gpu.for_each(now.member_count, [=] EMST_KERNEL(uint32_t member) {
        uint32_t place = now.places[member], next = member + 1;
        order.rows[place] = now.rows[member];
        clashes[member] = false;
        if (next == now.member_count || now.crowds[next] != now.crowds[member])
            return;
        if (uint64_t differing = now.keys[member] ^ now.keys[next]) {
            uint32_t bit = bit_width(differing) - 1 + crowd_bits;
            order.cuts[place] =
                (now.depth * 64 + 63 - bit) << morton_order::AXIS_BITS | (D - 1 - bit % D);
        } else if (are_apart<D>(points, now.rows[member], now.rows[next])) {
            clashes[member] = true;
            atomic_raise(any_clash[0], 1U);
        }
    });
    return gpu.read(any_clash) != 0;
}

/* Keeps the runs of equal keys that hold a clash, as the crowds of the next level. */
level gather_crowds(session &gpu, level now, array<uint8_t> clashes) {
    uint32_t count = now.member_count;
    array<uint32_t> run_of = gpu.allocate<uint32_t>(count);
    array<uint32_t> crowd_of_run = gpu.allocate_filled<uint32_t>(count + 1, 0);
    array<uint32_t> slots = gpu.allocate<uint32_t>(count + 1);
    gpu.for_each(count, [=] EMST_KERNEL(uint32_t member) {
        run_of[member] = member + 1 < count && now.keys[member] != now.keys[member + 1];
    });
    gpu.exclusive_scan(run_of, count);
    gpu.for_each(count, [=] EMST_KERNEL(uint32_t member) {
        if (clashes[member])
            atomic_raise(crowd_of_run[run_of[member]], 1U);
    });
    gpu.for_each(count + 1, [=] EMST_KERNEL(uint32_t member) {
        slots[member] = member < count ? crowd_of_run[run_of[member]] : 0;
    });
    gpu.exclusive_scan(slots, count + 1);
    gpu.exclusive_scan(crowd_of_run, count + 1);

    /* The keys have served, so they carry the kept members while the arrays are rewritten. */
    gpu.for_each(count, [=] EMST_KERNEL(uint32_t member) {
        if (slots[member] != slots[member + 1])
            now.keys[slots[member]] =
                uint64_t{crowd_of_run[run_of[member]]} << 32 | now.places[member];
    });
    level next = now;
    next.depth++;
    next.member_count = gpu.read(slots.from(count));
    next.crowd_count = gpu.read(crowd_of_run.from(count));
    return next;
}

void unpack_members(session &gpu, level now, morton_order order) {
    gpu.for_each(now.member_count, [=] EMST_KERNEL(uint32_t member) {
        now.crowds[member] = static_cast<uint32_t>(now.keys[member] >> 32);
        now.places[member] = static_cast<uint32_t>(now.keys[member]);
        now.rows[member] = order.rows[now.places[member]];
    });
}

level first_level(session &gpu) {
    uint32_t count = gpu.points.count;
    level all{0,
              count,
              1,
              gpu.allocate<uint32_t>(count),
              gpu.allocate_filled<uint32_t>(count, 0),
              gpu.allocate<uint32_t>(count),
              gpu.allocate<uint64_t>(count)};
    gpu.for_each(count, [=] EMST_KERNEL(uint32_t row) { all.places[row] = all.rows[row] = row; });
    return all;
}

} // namespace

/* A level narrows each crowd's cube by 2^11 or more, so the loop ends. */
template <uint32_t D>
morton_order sort_points(session &gpu) {
    uint32_t count = gpu.points.count;
    morton_order order{gpu.allocate<uint32_t>(count), gpu.allocate_filled<uint32_t>(count, 0xFF)};
    session::scope temporaries(gpu);
    array<uint8_t> clashes = gpu.allocate<uint8_t>(count);
    for (level now = first_level(gpu);;) {
        session::scope of_this_level(gpu);
        uint32_t crowd_bits = bit_width(now.crowd_count - 1);
        write_keys<D>(gpu, now, crowd_bits);
        gpu.sort_pairs(now.keys, now.rows, now.member_count);
        if (!record_level<D>(gpu, now, crowd_bits, order, clashes))
            return order;
        now = gather_crowds(gpu, now, clashes);
        unpack_members(gpu, now, order);
        gpu.poll(0);
    }
}

template morton_order sort_points<2>(session &);
template morton_order sort_points<3>(session &);

} // namespace emst_cuda::adaptive
