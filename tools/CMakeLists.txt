# The parts of Slurm's job scripts are built in as text, less their first line, which is shellcheck's.
foreach(part submit supervise learner worker shard)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cluster/slurm/${part}.sh)
  file(READ cluster/slurm/${part}.sh text)
  string(REGEX REPLACE "^# shellcheck[^\n]*\n" "" slurm_${part} "${text}")
endforeach()
configure_file(cluster/slurm_parts.h.in ${PROJECT_BINARY_DIR}/layers/alea_commands/alea/slurm_parts.h @ONLY)

# So is the page to play on.
foreach(kind "html;text/html" "css;text/css" "js;text/javascript" "svg;image/svg+xml")
  list(POP_FRONT kind extension type)
  alea_embed_text(files web/*.${extension} PREFIX / FIELDS "\"${type}; charset=utf-8\", ")
  string(APPEND web_files "${files}")
endforeach()
configure_file(web/web_files.cc.in web_files.cc @ONLY)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cc cluster/*.cc commands/*.cc study/*.cc uci/*.cc)
add_library(alea_commands STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/web_files.cc)
alea_layer(alea_commands)
# A command only reads flags and prints, so it can do with the least optimisation.
target_compile_options(alea_commands PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(alea_commands
  PUBLIC alea_service nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 indicators::indicators)
set_source_files_properties(cli/program.cc PROPERTIES COMPILE_OPTIONS -O0)

# Commands register themselves, so the linker must keep files that nothing refers to. The name
# within this expression is exported as it stands.
add_library(Alea::commands ALIAS alea_commands)
add_library(alea_program INTERFACE)
target_link_libraries(alea_program INTERFACE $<LINK_LIBRARY:WHOLE_ARCHIVE,Alea::commands>)

add_executable(alea main.cc)
target_link_libraries(alea PRIVATE alea_program alea_warnings)
add_dependencies(alea alea_training_module)
configure_file(uci/alea-uci.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/alea-uci COPYONLY)

add_executable(playouts bench/playouts.cc)
target_link_libraries(playouts PRIVATE alea_core alea_warnings)

# The example is meant for an installed package. It is listed here so that the linters can read it.
add_executable(pig EXCLUDE_FROM_ALL ../examples/pig/pig.cc)
target_link_libraries(pig PRIVATE alea_program alea_warnings)
