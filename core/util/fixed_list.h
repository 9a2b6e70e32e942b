#pragma once

#include <cassert>
#include <cstddef>

namespace alea {

// A list that lives on the stack, for hot paths. The caller guarantees that it never overflows.
// `T` should have no default member initialisers, so that making a list writes nothing.
template <typename T, size_t kCapacity>
class FixedList {
 public:
  using value_type = T;
  using const_iterator = const T*;
  static constexpr size_t kMost = kCapacity;

  void push_back(const T& item) {
    assert(size_ < kCapacity);
    items_[size_++] = item;
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  // New items are left unset.
  void resize(size_t size) {
    assert(size <= kCapacity);
    size_ = size;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  const T* begin() const { return items_; }
  T* end() { return items_ + size_; }
  const T* end() const { return items_ + size_; }
  T& back() { return items_[size_ - 1]; }
  T& operator[](size_t i) { return items_[i]; }
  const T& operator[](size_t i) const { return items_[i]; }

 private:
  size_t size_ = 0;
  T items_[kCapacity];
};

}  // namespace alea
