# Defines `alea_use_libtorch`. Torch's own package file is not used, since with a CUDA build
# it demands the whole toolkit and its compiler, and we have no kernels to compile.

set(ALEA_TORCH_ROOT "" CACHE PATH
  "A folder with libtorch's include/ and lib/, such as a wheel's torch/; empty searches as usual")
set(ALEA_CUDA_ROOT "" CACHE PATH "A CUDA toolkit or conda environment, searched first for headers")

if(ALEA_TORCH_ROOT)
  find_library(torch_cpu NAMES torch_cpu PATHS ${ALEA_TORCH_ROOT}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
else()
  find_library(torch_cpu NAMES torch_cpu NO_CACHE REQUIRED)
endif()
cmake_path(GET torch_cpu PARENT_PATH torch_libraries)
cmake_path(GET torch_libraries PARENT_PATH torch_root)

# A wheel also carries the headers of its own fmt and protobuf, which must not hide ours.
set(torch_headers ${CMAKE_CURRENT_BINARY_DIR}/libtorch)
file(MAKE_DIRECTORY ${torch_headers})
foreach(folder ATen c10 caffe2 torch)
  file(CREATE_LINK ${torch_root}/include/${folder} ${torch_headers}/${folder} SYMBOLIC)
endforeach()

add_library(alea_libtorch INTERFACE)
target_include_directories(alea_libtorch SYSTEM INTERFACE
  ${torch_headers} ${torch_headers}/torch/csrc/api/include)
target_link_libraries(alea_libtorch INTERFACE ${torch_cpu} ${torch_libraries}/libc10.so)
# CMake leaves a folder within the checkout, such as a virtual environment, off the run path.
target_link_options(alea_libtorch INTERFACE LINKER:-rpath,${torch_libraries})

# The folder of our other libraries' headers may hold those of another libtorch, so these go first.
function(alea_use_libtorch target)
  target_include_directories(${target} SYSTEM BEFORE PRIVATE
    $<TARGET_PROPERTY:alea_libtorch,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${target} PRIVATE alea_libtorch)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/CudaHeaders.cmake)
set(has_cuda 0)
set(has_graphs 0)
if(EXISTS ${torch_libraries}/libtorch_cuda.so)
  set(has_cuda 1)
  # Loading it is what registers the GPU's kernels, whether or not we call it by name.
  target_link_libraries(alea_libtorch INTERFACE -Wl,--push-state,--no-as-needed
    ${torch_libraries}/libtorch_cuda.so ${torch_libraries}/libc10_cuda.so -Wl,--pop-state)
  alea_find_cuda_headers(cuda_headers ${torch_root})
  if(cuda_headers)
    set(has_graphs 1)
    target_include_directories(alea_libtorch SYSTEM INTERFACE ${cuda_headers})
  endif()
endif()
target_compile_definitions(alea_libtorch INTERFACE
  AT_PER_OPERATOR_HEADERS ALEA_CUDA=${has_cuda} ALEA_CUDA_GRAPHS=${has_graphs})

# MKL opens the code for the processor at run time, and cuDNN and NVRTC their parts, so no library
# lists these among its needs. They are quoted for the script that installs them.
foreach(name mkl_def mkl_mc3 mkl_avx2 mkl_avx512 mkl_vml_* cudnn_* nvrtc-builtins)
  file(GLOB found ${torch_libraries}/lib${name}.so.* ${torch_root}/../nvidia/*/lib/lib${name}.so.*)
  foreach(file IN LISTS found)
    string(APPEND opened " [[${file}]]")
  endforeach()
endforeach()
set_target_properties(alea_libtorch PROPERTIES OPENED_AT_RUN_TIME "${opened}")
