file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)

# The dungeon's content is built in as text, so that the program needs no files beside it.
file(GLOB content_files CONFIGURE_DEPENDS dungeon/content/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${content_files})
foreach(file IN LISTS content_files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} toml)
  string(APPEND dungeon_content "\n{\"${name}\", R\"toml(${toml})toml\"},")
endforeach()
configure_file(dungeon/builtin_content.cc.in builtin_content.cc @ONLY)

# So are the shipped nets.
file(GLOB net_files CONFIGURE_DEPENDS eval/nets/*.safetensors)
foreach(file IN LISTS net_files)
  cmake_path(GET file STEM name)
  string(MAKE_C_IDENTIFIER alea_net_${name} name)
  string(APPEND embedded_nets "\nALEA_EMBED(${name}, \"${file}\")")
  string(APPEND net_views "\n{${name}_begin, ${name}_end},")
endforeach()
configure_file(eval/builtin_net_files.cc.in builtin_net_files.cc @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/builtin_net_files.cc
  PROPERTIES OBJECT_DEPENDS "${net_files}")

add_library(alea_core STATIC ${sources}
  ${CMAKE_CURRENT_BINARY_DIR}/builtin_content.cc ${CMAKE_CURRENT_BINARY_DIR}/builtin_net_files.cc)
alea_layer(alea_core)
target_compile_features(alea_core PUBLIC cxx_std_20)
set_target_properties(alea_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(alea_core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json Crc32c::crc32c)

# Without fused multiply-adds, floats round alike on every processor, and so games repeat.
target_compile_options(alea_core PUBLIC -ffp-contract=off -fno-math-errno -fno-trapping-math
  -fno-semantic-interposition)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The baseline has a population count (2009 onwards). Wider vectors are chosen at run time.
  target_compile_options(alea_core PUBLIC -march=x86-64-v2 -mtune=generic)
  set_source_files_properties(eval/sparse_kernels_avx2.cc PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(eval/sparse_kernels_avx512.cc PROPERTIES COMPILE_OPTIONS -mavx512bw)
endif()

set_source_files_properties(rules/toml_reader.cc
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
set_source_files_properties(util/version.cc
  PROPERTIES COMPILE_DEFINITIONS ALEA_VERSION="${PROJECT_VERSION}")
