file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(alea_selfplay STATIC ${sources})
alea_layer(alea_selfplay)
target_compile_options(alea_selfplay PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(alea_selfplay
  PUBLIC alea_core alea_proto TBB::tbb
  PRIVATE Crc32c::crc32c nlohmann_json::nlohmann_json zstd::libzstd_shared $<BUILD_LOCAL_INTERFACE:Eigen3::Eigen>)
target_include_directories(alea_selfplay SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
