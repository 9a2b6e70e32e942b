file(GLOB sources CONFIGURE_DEPENDS nets/*.cc replay/*.cc run/*.cc targets/*.cc)
add_library(alea_training STATIC ${sources})
alea_layer(alea_training)
target_compile_options(alea_training PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(alea_training
  PUBLIC alea_selfplay
  PRIVATE Crc32c::crc32c nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# Whatever trains at run time depends on this, since nothing links the module.
add_custom_target(alea_training_module)
if(ALEA_TORCH)
  add_subdirectory(torch)
  add_dependencies(alea_training_module alea_torch)
endif()
