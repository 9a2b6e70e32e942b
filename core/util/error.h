#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace alea {

// Something failed although the request was sound: a full disk, a lost server.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The caller's input is at fault. The message names the field, the value and the remedy.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace alea
