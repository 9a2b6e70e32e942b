# The libraries that Alea links. The installed package finds them with this file too.

# Other packages ask for this too, but too late: the second configuration would then change every
# compile command.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Crc32c CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
# Torch looks for protobuf in its own way, so these two must be found first.
find_package(protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)
