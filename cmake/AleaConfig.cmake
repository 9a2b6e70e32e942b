# What find_package(Alea) reads.

include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AleaTargets.cmake)

# A program that trains looks for the libtorch module on its run path.
get_filename_component(Alea_MODULE_DIR ${CMAKE_CURRENT_LIST_DIR}/../../alea ABSOLUTE)
set_property(TARGET Alea::training PROPERTY INTERFACE_LINK_OPTIONS "LINKER:-rpath,${Alea_MODULE_DIR}")
