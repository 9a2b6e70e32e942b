# The only code that uses libtorch. It is loaded on demand, so that other commands start quickly
# and self-play nodes can do without it.
# Torch warns when it cannot find its profiler, which we do not use; any of its libraries will do.
find_library(kineto_LIBRARY NAMES kineto c10)
find_package(Torch CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(alea_torch MODULE ${sources})
target_include_directories(alea_torch PRIVATE
  $<TARGET_PROPERTY:alea_training,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(alea_torch PRIVATE alea_core alea_warnings torch)
set_target_properties(alea_torch PROPERTIES CXX_VISIBILITY_PRESET hidden)
set_source_files_properties(sparse_trainer.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
# Training need not round alike on every processor, so it may fuse multiply and add.
set_source_files_properties(sparse_loss.cc PROPERTIES COMPILE_OPTIONS
  -ffp-contract=fast)
