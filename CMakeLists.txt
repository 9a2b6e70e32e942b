cmake_minimum_required(VERSION 3.28)
project(Alea VERSION 0.1.0 LANGUAGES C CXX)

option(ALEA_TESTS "Build the tests" ON)
option(ALEA_TORCH "Build the libtorch module, which training needs" ON)
option(ALEA_WERROR "Treat compiler warnings as errors" OFF)
set(ALEA_SANITIZERS "" CACHE STRING "The value of -fsanitize, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Other packages ask for this too, but too late: the second configuration would then change every
# compile command.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Crc32c CONFIG REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
# Torch looks for protobuf in its own way, so these two must be found first.
find_package(protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)

include(cmake/Layers.cmake)

# Each folder uses only those above it.
add_subdirectory(core)
add_subdirectory(proto)
add_subdirectory(selfplay)
add_subdirectory(training)
add_subdirectory(service)
add_subdirectory(tools)

if(ALEA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
