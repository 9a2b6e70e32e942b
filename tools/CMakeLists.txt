# The parts of Slurm's job scripts are built in as text, less their first line, which is shellcheck's.
foreach(part supervise learner worker shard)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cluster/slurm/${part}.sh)
  file(READ cluster/slurm/${part}.sh text)
  string(REGEX REPLACE "^# shellcheck[^\n]*\n" "" slurm_${part} "${text}")
endforeach()
configure_file(cluster/slurm_parts.h.in include/alea/slurm_parts.h @ONLY)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cc cluster/*.cc commands/*.cc)
add_executable(alea ${sources})
alea_layer(alea)
alea_precompile(alea ${ALEA_PROTOBUF_HEADERS} <nlohmann/json.hpp>)
alea_compile_quickly(alea)
add_dependencies(alea alea_training_module)
target_link_libraries(alea PRIVATE
  alea_service CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json)
set_source_files_properties(cli/main.cc PROPERTIES
  COMPILE_DEFINITIONS ALEA_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_executable(playouts bench/playouts.cc)
target_link_libraries(playouts PRIVATE alea_core alea_warnings)
