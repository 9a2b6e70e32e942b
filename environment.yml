# Everything that builds, tests and lints Alea. `./dev` creates it in the user's cache folder.
name: alea
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1
  - ccache=4
  - mold=2
  - patchelf=0.19
  # Libraries
  - libgrpc=1.80
  - libprotobuf=6.33
  - tbb-devel=2023
  - cli11=2
  - toml11=4
  - nlohmann_json=3.12
  - fmt=12
  - indicators=2.3
  - zstd=1.5
  - zlib=1.3
  - libcrc32c=1.1
  - prometheus-cpp=1.3
  - spdlog=1.17  # older builds bring their own fmt, which clashes with ours
  - icu=78
  - libarchive=3.8=lgpl*
  - eigen=5
  - libboost-headers=1
  - libhwy=1
  - cpp-httplib=0.43
  - openssl=3
  # The Python package's native module needs what is above this line, with Python and nanobind.
  - libtorch=2.10.0=cpu_mkl*
  # The Python package: what it needs, and what builds it
  - python=3.12
  - numpy=2
  - safetensors=0.8
  - pytorch=2.10.0=cpu_mkl*
  - grpcio=1.80
  - protobuf=6.33
  - zstandard=0.25
  - google-crc32c=1
  - gymnasium=1
  - nanobind=2
  - scikit-build-core=1
  - pip
  # Tests
  - gtest=1.17
  - gmock=1.17
  - grpcurl=1.9
  - pytest=9
  - chess=1.11
  - tensorboard=2
  - selenium=4
  # Linters
  - clang-tools=22.1.0
  - clang-22=22.1.0  # the built-in headers that clang-tidy needs
  - buf=1
  - shellcheck=0.11
  - ruff=0.16
  - mypy=1.20
  - mypy-protobuf
  - types-protobuf
  # What conda-forge lacks
  - pip:
      - pettingzoo==1.*
