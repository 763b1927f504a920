/* The fuzzer's checks, on seeded mutations of small files. */
#include "fuzz_readers.h"
#include "support/testing.h"

#include "generate/random.h"

#define SEED(text)                                                                                 \
    { text, sizeof(text) - 1 }

typedef struct seed {
    const char *bytes;
    size_t size;
} seed;

static const seed seeds[] = {
    SEED("Title\n# note\nid,name,x,y\n1,\"a, \"\"b\"\"\",0.5,1e3\r\n,,,\n2,c,-3,4\n"),
    SEED("lat;lon\n(deg);(deg)\n1,5;2,25\n-3;1.004,5\n"),
    SEED("3\nwater\nO 0 0 0\nH 1 0 0 # one\nH 0 1 0\n"),
    SEED("\"a\"\t\"b\"\n\"1\"\t0\t0\n\"2\"\t1\t1\n"),
    SEED("from,to,weight\na,b,1\nb,c,2\n"),
    SEED("0 1 2.5\n1 7 3\n2 7 1\n3 0 0\n4 1 1\n"),
    SEED("DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0\n2 3.3 4\nEOF\n"),
    SEED("DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
         "EDGE_WEIGHT_SECTION\n0 1 2\n1 0 3\n2 3 0\n"),
    SEED("\x93NUMPY\1\0\x3a\0{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), "
         "}\0\1\0\2\0\3\0\4\0\5\0\6"),
};

static void each_seed_survives_with_every_option(void **state) {
    (void)state;
    static const char alphabet[] = "\n\r\t ,;\"#.-+e019(x";
    uint64_t random = 1;
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++)
        for (unsigned trial = 0; trial < 1024; trial++) {
            uint8_t bytes[256];
            size_t size = seeds[i].size;
            memcpy(bytes, seeds[i].bytes, size);
            for (unsigned change = 0; change < trial / 32 % 5; change++)
                bytes[emst_random_below(&random, size)] =
                    (uint8_t)alphabet[emst_random_below(&random, sizeof alphabet)];
            if (trial >= 768)
                size = emst_random_below(&random, size);
            bytes[size] = (uint8_t)trial;
            assert_int_equal(LLVMFuzzerTestOneInput(bytes, size + 1), 0);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_seed_survives_with_every_option)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
