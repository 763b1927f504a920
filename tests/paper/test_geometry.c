/* The claims about cells and slices that the searches rest on, where rounding strains them most. */
#include "paper/spiral.h"
#include "support/testing.h"

enum { ALONG = 1000, TRIALS = 300000 };

typedef struct pair {
    emst_cells cells;
    double p[EMST_CELL_AXES], r[EMST_CELL_AXES];
    emst_place place;
    int32_t offset[EMST_CELL_AXES], ring;
} pair;

static double near_wall(const emst_cells *cells, uint32_t axis, size_t wall, uint64_t *random) {
    double x = cells->low[axis] + (double)wall * cells->width;
    if (random_below(random, 8) == 0)
        return x + random_unit(random) * cells->width;
    for (size_t steps = random_below(random, 4); steps > 0; steps--)
        x = nextafter(x, random_below(random, 2) ? INFINITY : -INFINITY);
    return x;
}

/* Both points lie within a few ulps of cells' corners, and often on each other's diagonals. */
static pair random_pair(uint64_t *random, uint32_t dimensions) {
    pair self = {.cells.along = {1, 1, 1}};
    self.cells.width = 0.01 + random_unit(random);
    self.cells.inverse_width = 1 / self.cells.width;
    size_t apart = random_below(random, 6);
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        self.cells.low[axis] = -ALONG * self.cells.width * random_unit(random);
        self.cells.along[axis] = ALONG;
        size_t wall = 10 + random_below(random, ALONG - 20);
        size_t step = random_below(random, 4) ? apart : random_below(random, 6);
        self.p[axis] = near_wall(&self.cells, axis, wall, random);
        wall = random_below(random, 2) ? wall + step : wall - step;
        self.r[axis] = near_wall(&self.cells, axis, wall, random);
    }
    self.place = emst_place_of(&self.cells, self.p, dimensions);
    emst_place there = emst_place_of(&self.cells, self.r, dimensions);
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        int32_t offset = self.offset[axis] = there.cell[axis] - self.place.cell[axis];
        self.ring = EMST_MAX(self.ring, EMST_MAX(offset, -offset));
    }
    return self;
}

static bool holds(emst_cell_box box, const int32_t *offset, uint32_t dimensions) {
    for (uint32_t axis = 0; axis < dimensions; axis++)
        if (offset[axis] < box.from[axis] || offset[axis] > box.to[axis])
            return false;
    return true;
}

static void no_point_is_nearer_than_its_rings_gap(void **state) {
    (void)state;
    uint64_t random = 1;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t dimensions = 1 + trial % 3;
        pair self = random_pair(&random, dimensions);
        assert_true(emst_ring_gap(&self.cells, self.place.margin, self.ring) <=
                    emst_squared_length(self.p, self.r, dimensions));
    }
}

static void a_point_is_on_one_side_of_its_ring_and_within_its_slices_cells(void **state) {
    (void)state;
    uint64_t random = 2;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t dimensions = 1 + trial % 3, sides = 0, slice_sides = 0;
        pair self = random_pair(&random, dimensions);
        if (self.ring == 0)
            continue;
        double offset[] = {self.r[0] - self.p[0], self.r[1] - self.p[1], self.r[2] - self.p[2]};
        uint32_t slice = emst_slice_of(offset, dimensions);
        int32_t spill = emst_slice_spill(&self.place);
        for (uint32_t axis = 0; axis < dimensions; axis++) {
            sides += holds(emst_ring_side(self.ring, axis, false), self.offset, dimensions);
            sides += holds(emst_ring_side(self.ring, axis, true), self.offset, dimensions);
            slice_sides += holds(emst_slice_side(self.ring, axis, slice, spill, dimensions),
                                 self.offset, dimensions);
        }
        assert_int_equal(sides, 1);
        assert_true(slice_sides > 0);
    }
}

/* q and r lie near the two edges of a slice that are farthest apart, 60 degrees in space. Either r
 * is barely beyond q's reach, or q is barely more than a near twin. */
static void what_lies_beyond_a_witness_is_nearer_to_the_witness(void **state) {
    (void)state;
    const emst_cells cells = {.squared_diagonal = 2.1};
    uint64_t random = 3;
    size_t checked = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        double far = 0.5 + random_unit(&random) / 2, tiny = ldexp(1, -(int)(trial / 2 % 60));
        double near = far * (trial % 2 ? tiny : 1 - tiny);
        double p[3], q[3], r[3], to_q[3], to_r[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            p[axis] = ldexp(random_unit(&random), -(int)random_below(&random, 8));
            q[axis] = p[axis] + (axis == 1 ? 0 : near * (axis ? 1 - 0x1p-53 : 1));
            r[axis] = p[axis] + (axis == 2 ? 0 : far);
            to_q[axis] = q[axis] - p[axis];
            to_r[axis] = r[axis] - p[axis];
        }
        double pq = emst_squared_length(p, q, 3), pr = emst_squared_length(p, r, 3);
        if (emst_slice_of(to_q, 3) != emst_slice_of(to_r, 3) || pq < emst_least_witness(&cells) ||
            pr <= pq * EMST_WITNESS_REACH)
            continue;
        checked++;
        assert_true(emst_squared_length(q, r, 3) < pr);
    }
    assert_true(checked > TRIALS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_point_is_nearer_than_its_rings_gap),
        cmocka_unit_test(a_point_is_on_one_side_of_its_ring_and_within_its_slices_cells),
        cmocka_unit_test(what_lies_beyond_a_witness_is_nearer_to_the_witness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
