# The headers that CUDA graphs need and that PyTorch's wheel does not bring. `./dev --torch` adds
# them here, in the wheel's version.
name: alea-cuda-headers
channels:
  - conda-forge
  - nodefaults
dependencies:
