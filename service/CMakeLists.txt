file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(alea_service STATIC ${sources})
alea_layer(alea_service)
alea_compile_quickly(alea_service)
target_link_libraries(alea_service
  PUBLIC alea_training
  PRIVATE alea_grpc gRPC::grpc++_reflection nlohmann_json::nlohmann_json prometheus-cpp::pull
    spdlog::spdlog Crc32c::crc32c OpenSSL::SSL)
target_include_directories(alea_service SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
# An idle connection looks ten times a second whether the server has stopped.
target_compile_definitions(alea_service PRIVATE CPPHTTPLIB_OPENSSL_SUPPORT
  CPPHTTPLIB_LISTEN_BACKLOG=4096 CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND=100000)
set_source_files_properties(http/http_server.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
