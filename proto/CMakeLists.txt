# alea_proto holds the messages, and alea_grpc the services, so that records need no gRPC.
set(out ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${out})
file(GLOB protos CONFIGURE_DEPENDS alea/v1/*.proto)
file(GLOB services CONFIGURE_DEPENDS alea/v1/*_service.proto)

add_library(alea_proto STATIC)
protobuf_generate(TARGET alea_proto PROTOS ${protos}
  IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR} PROTOC_OUT_DIR ${out})
target_include_directories(alea_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(alea_proto PUBLIC protobuf::libprotobuf)
target_compile_options(alea_proto PRIVATE $<$<CONFIG:Release>:-O2>)
# Generated files share their private names.
set_target_properties(alea_proto PROPERTIES UNITY_BUILD OFF)

add_library(alea_grpc STATIC absl_mutex.cc)
protobuf_generate(TARGET alea_grpc PROTOS ${services} LANGUAGE grpc
  GENERATE_EXTENSIONS .grpc.pb.h .grpc.pb.cc
  PLUGIN "protoc-gen-grpc=\$<TARGET_FILE:gRPC::grpc_cpp_plugin>"
  IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR} PROTOC_OUT_DIR ${out})
protobuf_generate(TARGET alea_grpc PROTOS grpc/health/v1/health.proto
  IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR} PROTOC_OUT_DIR ${out})
target_link_libraries(alea_grpc PUBLIC alea_proto gRPC::grpc++)
alea_compile_quickly(alea_grpc)

# The linters need the generated headers, and nothing compiled.
get_target_property(messages alea_proto SOURCES)
get_target_property(stubs alea_grpc SOURCES)
add_custom_target(alea_grpc_sources DEPENDS ${messages} ${stubs})
