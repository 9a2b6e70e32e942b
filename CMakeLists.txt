cmake_minimum_required(VERSION 3.28)
project(Alea VERSION 0.1.0 LANGUAGES C CXX)

option(ALEA_TESTS "Build the tests" ON)
option(ALEA_TORCH "Build the libtorch module, which training needs" ON)
option(ALEA_PYTHON "Build the Python package's native module" OFF)
option(ALEA_WERROR "Treat compiler warnings as errors" OFF)
set(ALEA_SANITIZERS "" CACHE STRING "The value of -fsanitize, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Programs find the libtorch module on their run path. The older kind of run path comes before
# LD_LIBRARY_PATH, which on a cluster often holds another C++ library.
# Built files get their whole run path at once. CMake would otherwise pad it with empty entries,
# which make the loader look in the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib $ORIGIN/../lib/alea)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_link_options(LINKER:--disable-new-dtags)

include(cmake/Dependencies.cmake)
# These have only headers, which no header of ours includes.
find_package(toml11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions.hpp REQUIRED)
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
include(cmake/Layers.cmake)

# Each folder uses only those above it.
add_subdirectory(core)
add_subdirectory(proto)
add_subdirectory(selfplay)
add_subdirectory(training)
add_subdirectory(service)
if(ALEA_PYTHON)
  add_subdirectory(tools/python/native)
endif()
# A wheel holds nothing but that module.
if(SKBUILD)
  return()
endif()
add_subdirectory(tools)

include(cmake/Install.cmake)

if(ALEA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
