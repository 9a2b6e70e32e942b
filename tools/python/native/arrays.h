#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace alea::python {

namespace nb = nanobind;

// Memory that any thread may fill, and that NumPy then takes over. It starts unset.
template <typename T>
class Array {
 public:
  explicit Array(size_t size) : data_(std::make_unique_for_overwrite<T[]>(size)) {}

  T* data() { return data_.get(); }

  // Needs the GIL.
  nb::object ToNumpy(std::initializer_list<size_t> shape) && {
    const nb::capsule owner(data_.get(),
                            [](void* owned) noexcept { delete[] static_cast<T*>(owned); });
    return nb::ndarray<nb::numpy, T>(data_.release(), shape, owner).cast();
  }

 private:
  std::unique_ptr<T[]> data_;
};

// A flat array of `T` with the same numbers.
template <typename T, typename Range>
nb::object CopyToNumpy(const Range& numbers) {
  Array<T> array(numbers.size());
  T* next = array.data();
  for (const auto number : numbers) *next++ = static_cast<T>(number);
  return std::move(array).ToNumpy({numbers.size()});
}

template <typename T>
using InputArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

}  // namespace alea::python
