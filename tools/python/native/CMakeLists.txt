find_package(Python REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
nanobind_add_module(alea_python STABLE_ABI NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS ${sources})
alea_layer(alea_python)
target_compile_options(alea_python PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(alea_python PRIVATE alea_service)
target_link_options(alea_python PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
set_target_properties(alea_python PROPERTIES OUTPUT_NAME _native)

if(SKBUILD)
  install(TARGETS alea_python DESTINATION alea)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${Python_EXECUTABLE}\"
    \"${CMAKE_CURRENT_SOURCE_DIR}/bundle.py\"
    \"\${CMAKE_INSTALL_PREFIX}/alea/$<TARGET_FILE_NAME:alea_python>\")")
else()
  # There the package works as it lies in the checkout.
  set_target_properties(alea_python PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/../src/alea)
endif()
