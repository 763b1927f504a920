add_library(emst_backend OBJECT cuda/absent.c)
emst_configure_target(emst_backend)
