#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>

namespace alea {

// A vector that grows by `realloc`. That moves a large block by remapping its pages, where
// `std::vector` would stall a search with a copy, and hold both blocks meanwhile.
template <typename T>
class GrowingArray {
 public:
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t));

  // Adds `count` unset items, and returns the first. Earlier pointers and references go stale.
  T* Extend(size_t count) {
    if (size_ + count > capacity_) [[unlikely]] {
      Reserve(std::max(size_ + count, 2 * capacity_));
    }
    size_ += count;
    return items_.get() + size_ - count;
  }
  // Keeps the memory.
  void clear() { size_ = 0; }

  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }
  T* data() { return items_.get(); }
  const T* data() const { return items_.get(); }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };

  [[gnu::noinline]] void Reserve(size_t capacity) {
    T* const old = items_.release();
    T* const moved = static_cast<T*>(std::realloc(static_cast<void*>(old), capacity * sizeof(T)));
    items_.reset(moved != nullptr ? moved : old);
    if (moved == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
  }

  std::unique_ptr<T, Free> items_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace alea
