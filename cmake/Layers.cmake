# What every target of the project shares.

add_library(alea_warnings INTERFACE)
target_compile_options(alea_warnings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${ALEA_WERROR}>:-Werror>)

if(ALEA_SANITIZERS)
  add_compile_options(-fsanitize=${ALEA_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ALEA_SANITIZERS})
endif()

# Makes the current folder includable as "alea/FOLDER/..." by `target` and by whatever links it.
# No other folder is on that path, so an include that points upwards does not compile.
function(alea_layer target)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${root}/alea)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/alea/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:alea_warnings>)
endfunction()

# For code that is never hot, where optimising only lengthens the build.
function(alea_compile_quickly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# Parsing protobuf's and the standard library's headers would otherwise take most of the build.
function(alea_precompile target)
  target_precompile_headers(${target} PRIVATE <fmt/format.h> <filesystem> <functional> <map>
    <stop_token> ${ARGN})
endfunction()
set(ALEA_PROTOBUF_HEADERS <google/protobuf/extension_set.h>
  <google/protobuf/generated_message_reflection.h> <google/protobuf/message.h>)
