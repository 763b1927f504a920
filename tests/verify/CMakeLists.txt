emst_add_test(verify SOURCES test_verify.c)
