emst_add_test(brute SOURCES test_brute.c)
