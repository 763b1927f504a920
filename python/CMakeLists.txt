# The extension module, with libemst inside it. scikit-build-core drives this; see pyproject.toml.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(SKBUILD_SABI_COMPONENT)
  set(stable_abi USE_SABI ${SKBUILD_SABI_VERSION})
endif()

python_add_library(emst_python MODULE WITH_SOABI ${stable_abi} module.c)
emst_configure_target(emst_python)
set_target_properties(emst_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(emst_python PRIVATE emst_static)
emst_export_only(emst_python PyInit__core)
install(TARGETS emst_python LIBRARY DESTINATION emst)
