file(GLOB sources CONFIGURE_DEPENDS nets/*.cc replay/*.cc report/*.cc run/*.cc targets/*.cc)
add_library(alea_training STATIC ${sources})
alea_layer(alea_training)
target_compile_options(alea_training PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(alea_training
  PUBLIC alea_selfplay
  PRIVATE Crc32c::crc32c hwy::hwy nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_source_files_properties(nets/sparse_gradient.cc nets/sparse_trainer.cc nets/lazy_adam.cc
  replay/replay_window.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# Whatever uses a resnet at run time depends on this, since nothing links the module.
add_custom_target(alea_training_module)
if(ALEA_TORCH)
  add_subdirectory(torch)
  add_dependencies(alea_training_module alea_torch)
endif()
