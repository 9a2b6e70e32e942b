# The only code that uses libtorch. It is loaded on demand, so that other commands start quickly
# and self-play nodes can do without it.
include(${PROJECT_SOURCE_DIR}/cmake/Libtorch.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(alea_torch MODULE ${sources})
target_include_directories(alea_torch PRIVATE
  $<TARGET_PROPERTY:alea_training,INTERFACE_INCLUDE_DIRECTORIES>)
alea_use_libtorch(alea_torch)
target_link_libraries(alea_torch PRIVATE alea_core alea_warnings)
set_target_properties(alea_torch PROPERTIES CXX_VISIBILITY_PRESET hidden)
set_source_files_properties(resnet_evaluator.cc resnet_trainer.cc
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
