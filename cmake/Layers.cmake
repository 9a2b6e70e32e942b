# What every target of the project shares.

add_library(alea_warnings INTERFACE)
target_compile_options(alea_warnings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${ALEA_WERROR}>:-Werror>)

if(ALEA_SANITIZERS)
  add_compile_options(-fsanitize=${ALEA_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ALEA_SANITIZERS})
endif()

# Makes a folder, by default the current one, includable as "alea/FOLDER/..." by `target` and by
# whatever links it. No other folder is on that path, so an include that points upwards does not
# compile.
function(alea_layer target)
  get_filename_component(source "./${ARGN}" ABSOLUTE)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
  cmake_path(GET folder PARENT_PATH parent)
  set(root ${PROJECT_BINARY_DIR}/layers/${target})
  file(MAKE_DIRECTORY ${root}/alea/${parent})
  file(CREATE_LINK ${source} ${root}/alea/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:alea_warnings>)
  alea_compile_by_folder(${target})
endfunction()

# Most of a file's compile time goes into the headers of protobuf, fmt and the standard library. In
# a unity build up to ten files of one folder share that cost, so their private names must differ.
function(alea_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    list(APPEND files_of_${folder} ${source})
    list(LENGTH files_of_${folder} count)
    math(EXPR part "(${count} - 1) / 10")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${part})
  endforeach()
endfunction()

# For code that is never hot, where optimising only lengthens the build.
function(alea_compile_quickly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
