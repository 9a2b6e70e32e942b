find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(alea_test_support STATIC ${support})
alea_layer(alea_test_support)
alea_compile_quickly(alea_test_support)
target_link_libraries(alea_test_support PUBLIC alea_core GTest::gtest GTest::gmock)
target_compile_definitions(alea_test_support PRIVATE ALEA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One test program for each folder.
function(alea_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cc)
  add_executable(${folder}_tests ${sources})
  # The code under test is in the libraries, so optimising the tests would only lengthen the build.
  target_compile_options(${folder}_tests PRIVATE -O0)
  alea_compile_by_folder(${folder}_tests)
  target_link_libraries(${folder}_tests PRIVATE alea_test_support alea_warnings GTest::gtest_main ${ARGN})
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600 LABELS ${folder})
endfunction()

alea_tests(core)
alea_tests(selfplay alea_selfplay)
alea_tests(service alea_service)

# The tests that share our queues between threads, apart, for a short build under ThreadSanitizer.
# It cannot see how TBB and gRPC synchronise, so these use plain threads and no server.
if(ALEA_SANITIZERS MATCHES thread)
  file(GLOB sources CONFIGURE_DEPENDS */*_threads_test.cc)
  add_executable(thread_tests service/queues_test.cc ${sources})
  target_link_libraries(thread_tests PRIVATE alea_service alea_test_support alea_warnings GTest::gtest_main)
  gtest_discover_tests(thread_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600 LABELS thread)
endif()

add_library(alea_fuzz_targets STATIC fuzz/targets.cc fuzz/json_target.cc)
target_link_libraries(alea_fuzz_targets PUBLIC alea_test_support PRIVATE alea_service gRPC::grpc++ alea_warnings)
target_compile_options(alea_fuzz_targets PRIVATE -O0)
alea_tests(fuzz alea_fuzz_targets)
# Every build compiles libFuzzer's entry point, and one that has its instrumentation links it.
add_library(alea_fuzz_main OBJECT fuzz/main.cc)
target_link_libraries(alea_fuzz_main PUBLIC alea_fuzz_targets PRIVATE alea_warnings)
if(ALEA_SANITIZERS MATCHES fuzzer-no-link)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE alea_fuzz_main -fsanitize=fuzzer)
endif()

if(ALEA_TORCH)
  # The learner is tested here, since it needs the module.
  alea_tests(training alea_service nlohmann_json::nlohmann_json)
  add_dependencies(training_tests alea_training_module)
  alea_tests(autograd alea_training)
  alea_use_libtorch(autograd_tests)

  # End-to-end tests of the real program: one CTest test for each file.
  find_program(ALEA_PYTEST pytest REQUIRED)
  file(GLOB scripts CONFIGURE_DEPENDS e2e/test_*.py)
  foreach(script ${scripts})
    cmake_path(GET script STEM name)
    add_test(NAME e2e.${name} COMMAND ${ALEA_PYTEST} -q ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(e2e.${name} PROPERTIES LABELS e2e TIMEOUT 900
      ENVIRONMENT "ALEA=$<TARGET_FILE:alea>;PYTHONDONTWRITEBYTECODE=1")
  endforeach()

  # These need root, so only `./dev cluster` runs them.
  file(GLOB scripts CONFIGURE_DEPENDS e2e/cluster/test_*.py)
  foreach(script ${scripts})
    cmake_path(GET script STEM name)
    add_test(NAME cluster.${name} CONFIGURATIONS cluster COMMAND ${ALEA_PYTEST} -q -rP ${script}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(cluster.${name} PROPERTIES LABELS cluster TIMEOUT 900
      ENVIRONMENT "ALEA=$<TARGET_FILE:alea>;PYTHONDONTWRITEBYTECODE=1")
  endforeach()
endif()
