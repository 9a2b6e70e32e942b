find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(alea_test_support STATIC ${support})
alea_layer(alea_test_support)
alea_compile_quickly(alea_test_support)
target_link_libraries(alea_test_support PUBLIC alea_core GTest::gtest GTest::gmock)
target_compile_definitions(alea_test_support PRIVATE ALEA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One test program for each layer, from the folder of the same name.
function(alea_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${folder}_tests ${sources})
  alea_compile_quickly(${folder}_tests)
  alea_precompile(${folder}_tests <gmock/gmock.h>)
  target_link_libraries(${folder}_tests PRIVATE alea_test_support alea_warnings GTest::gtest_main ${ARGN})
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 300)
endfunction()

alea_tests(core)
