target_sources(emst_objects PRIVATE kernels.c lengths.c neighbours.c relax.c)

# The same sources again for each instruction set. Each takes its flags alone, so the rest of the
# library runs on any processor of the family.
function(emst_add_vector_variant variant)
  foreach(source lengths neighbours relax)
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/${source}_${variant}.c)
    string(TOUPPER ${variant} macro)
    file(CONFIGURE OUTPUT ${copy} CONTENT
      "#define EMST_VECTOR_${macro}\n#include \"vector/${source}.c\" /* NOLINT */\n")
    target_sources(emst_objects PRIVATE ${copy})
    set_source_files_properties(${copy} TARGET_DIRECTORY emst_objects
      PROPERTIES COMPILE_OPTIONS "${ARGN}")
  endforeach()
endfunction()

include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" EMST_TARGET_X86_64)
check_symbol_exists(__aarch64__ "" EMST_TARGET_AARCH64)
if(EMST_TARGET_X86_64)
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2)
  emst_add_vector_variant(avx2 ${avx2_flags})
  emst_add_vector_variant(avx512 ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
elseif(EMST_TARGET_AARCH64)
  emst_add_vector_variant(neon)
endif()
