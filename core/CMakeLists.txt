# Without fused multiply-adds, floats round alike on every processor, and so games repeat.
set(code_generation -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-semantic-interposition)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The baseline has a population count (2009 onwards). Wider vectors are chosen at run time.
  list(APPEND code_generation -march=x86-64-v2 -mtune=generic)
endif()

# Each layer may include only those before it. They all end up in one library.
add_library(alea_core STATIC)
set(below fmt::fmt Threads::Threads)
foreach(layer util dice game rules eval search check games)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cc)
  add_library(alea_${layer} OBJECT ${sources})
  alea_layer(alea_${layer} ${layer})
  target_link_libraries(alea_${layer} PUBLIC ${below})
  target_compile_options(alea_${layer} PRIVATE ${code_generation})
  target_sources(alea_core PRIVATE $<TARGET_OBJECTS:alea_${layer}>)
  set(below alea_${layer})
endforeach()
alea_layer(alea_core)
target_compile_features(alea_core PUBLIC cxx_std_20)
target_compile_options(alea_core PUBLIC ${code_generation})
target_link_libraries(alea_core PUBLIC fmt::fmt Threads::Threads)

# A library that one layer uses, and that whatever links the core must link too.
function(alea_core_links layer)
  target_link_libraries(alea_${layer} PRIVATE ${ARGN})
  target_link_libraries(alea_core PRIVATE ${ARGN})
endfunction()
alea_core_links(util ICU::uc LibArchive::LibArchive ZLIB::ZLIB)
alea_core_links(rules $<BUILD_LOCAL_INTERFACE:toml11::toml11>)
alea_core_links(eval nlohmann_json::nlohmann_json Crc32c::crc32c hwy::hwy)

alea_compile_quickly(alea_rules)
alea_compile_quickly(alea_check)
set_source_files_properties(util/version.cc
  PROPERTIES COMPILE_DEFINITIONS ALEA_VERSION="${PROJECT_VERSION}")
# The first includes itself for each instruction set. The others hold the searches, and take as long
# as the rest of their folders.
set_source_files_properties(
  eval/sparse_kernels.cc games/chess/chess_family.cc games/dungeon/dungeon_family.cc
  games/fairy/fairy_variant.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Sets `variable` to C++ initialisers that hold each file's name, after any PREFIX, then any FIELDS,
# and its text.
function(alea_embed_text variable pattern)
  cmake_parse_arguments(PARSE_ARGV 2 with "" "PREFIX;FIELDS" "")
  set(entries "")
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(APPEND entries "\n{\"${with_PREFIX}${name}\", ${with_FIELDS}R\"text(${text})text\"},")
  endforeach()
  set(${variable} "${entries}" PARENT_SCOPE)
endfunction()

# The dungeon's content and the variants are built in as text, so that the program needs no files
# beside it.
alea_embed_text(dungeon_content games/dungeon/content/*.toml)
configure_file(games/dungeon/builtin_content.cc.in builtin_content.cc @ONLY)
alea_embed_text(variant_files games/fairy/variants/*)
configure_file(games/fairy/variant_files.cc.in variant_files.cc @ONLY)

# So are the shipped nets.
file(GLOB net_files CONFIGURE_DEPENDS games/nets/*.safetensors)
foreach(file IN LISTS net_files)
  cmake_path(GET file STEM name)
  string(MAKE_C_IDENTIFIER alea_net_${name} name)
  string(APPEND embedded_nets "\nALEA_EMBED(${name}, \"${file}\")")
  string(APPEND net_views "\n{${name}_begin, ${name}_end},")
endforeach()
configure_file(games/shipped_net_files.cc.in shipped_net_files.cc @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/shipped_net_files.cc
  PROPERTIES OBJECT_DEPENDS "${net_files}")
target_sources(alea_games PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/builtin_content.cc ${CMAKE_CURRENT_BINARY_DIR}/variant_files.cc
  ${CMAKE_CURRENT_BINARY_DIR}/shipped_net_files.cc)
