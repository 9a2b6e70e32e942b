file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(alea_service STATIC ${sources})
alea_layer(alea_service)
alea_compile_quickly(alea_service)
target_link_libraries(alea_service
  PUBLIC alea_training
  PRIVATE alea_grpc gRPC::grpc++_reflection nlohmann_json::nlohmann_json prometheus-cpp::pull
    spdlog::spdlog)
