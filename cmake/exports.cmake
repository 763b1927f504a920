# What other projects see of the libraries, whether installed or added as a subdirectory.

# Hidden visibility covers our own code, but not libstdc++'s templates or the CUDA runtime.
function(emst_export_only target pattern)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(script ${emst_BINARY_DIR}/CMakeFiles/${target}.exports)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${pattern}; local: *; };\n")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()

# Plain names and paths, so that a consumer has no package to find and no language to enable.
get_property(emst_static_needs TARGET emst_backend PROPERTY INTERFACE_LINK_LIBRARIES)
list(APPEND emst_static_needs pthread m)
list(REMOVE_DUPLICATES emst_static_needs)
set_target_properties(emst_static PROPERTIES
  EXPORT_NAME emst_static INTERFACE_LINK_LIBRARIES "${emst_static_needs}")
add_library(emst::emst_static ALIAS emst_static)

set_target_properties(emst_shared PROPERTIES EXPORT_NAME emst)
emst_export_only(emst_shared "emst_*")

if(TARGET emst_io)
  emst_export_only(emst_io "emst_*")
  if(NOT TARGET emst::emst_io)
    add_library(emst::emst_io ALIAS emst_io)
  endif()
endif()
