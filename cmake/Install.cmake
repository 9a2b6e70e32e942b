# Three components, which docs/install.md describes: `program`, `torch` and `library`.

include(CMakePackageConfigHelpers)

# The libraries that we bring along have a folder of their own, where they hide nobody else's.
set(private lib/alea)
set(system_libraries "^(/usr)?/lib")

# ICU's run path ends in a slash, of which CMake warns unless it may normalise paths.
if(POLICY CMP0207)
  install(CODE "cmake_policy(SET CMP0207 NEW)" ALL_COMPONENTS)
endif()

# Replaces the run path, which names the folders of the build's libraries.
function(alea_set_run_path component file path)
  install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${file}\"
    NEW_RPATH [[${path}]])" COMPONENT ${component})
endfunction()

install(TARGETS alea RUNTIME_DEPENDENCY_SET program_libraries RUNTIME DESTINATION bin COMPONENT program)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/alea-uci DESTINATION bin COMPONENT program)
alea_set_run_path(program bin/alea $ORIGIN/../${private})
install(RUNTIME_DEPENDENCY_SET program_libraries DESTINATION ${private} COMPONENT program
  POST_EXCLUDE_REGEXES ${system_libraries})
install(DIRECTORY docs examples DESTINATION share/alea COMPONENT program)
install(DIRECTORY proto DESTINATION share/alea COMPONENT program FILES_MATCHING PATTERN *.proto)
install(FILES README.md LICENSE DESTINATION share/alea COMPONENT program)

if(ALEA_TORCH)
  install(TARGETS alea_torch RUNTIME_DEPENDENCY_SET torch_libraries
    LIBRARY DESTINATION ${private} COMPONENT torch)
  alea_set_run_path(torch ${private}/libalea_torch.so $ORIGIN)
  install(RUNTIME_DEPENDENCY_SET torch_libraries DESTINATION ${private} COMPONENT torch
    POST_EXCLUDE_REGEXES ${system_libraries})
  get_target_property(opened alea_libtorch OPENED_AT_RUN_TIME)
  install(CODE "file(INSTALL DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${private}\"
    TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN FILES ${opened})" COMPONENT torch)
endif()

foreach(name core proto grpc selfplay training service commands program)
  set_target_properties(alea_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS alea_${name} EXPORT AleaTargets
    ARCHIVE DESTINATION lib COMPONENT library INCLUDES DESTINATION include)
endforeach()
install(DIRECTORY core selfplay training service DESTINATION include/alea COMPONENT library
  FILES_MATCHING PATTERN *.h REGEX "/(torch|content|nets)$" EXCLUDE)
install(DIRECTORY tools/cli DESTINATION include/alea/tools COMPONENT library
  FILES_MATCHING PATTERN *.h)
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/generated/alea DESTINATION include COMPONENT library
  FILES_MATCHING PATTERN *.h)

install(EXPORT AleaTargets NAMESPACE Alea:: DESTINATION lib/cmake/Alea COMPONENT library)
# Later releases keep the interface of earlier ones.
write_basic_package_version_file(AleaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/AleaConfig.cmake cmake/Dependencies.cmake
  ${PROJECT_BINARY_DIR}/AleaConfigVersion.cmake DESTINATION lib/cmake/Alea COMPONENT library)
