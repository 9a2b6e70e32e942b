#pragma once

// A fuzz target gives one parser any bytes, and uses whatever it accepts. It returns if the parser
// refused them with an `InputError`. Any other exception is a finding, as a crash is.

#include <span>
#include <string_view>

namespace alea::test {

struct FuzzTarget {
  // Its seeds, and the inputs that once failed, are in corpus/NAME.
  std::string_view name;
  void (*run)(std::string_view bytes);
};

std::span<const FuzzTarget> FuzzTargets();

// The path of a call over HTTP on one line, and then its JSON.
void FuzzJson(std::string_view bytes);

}  // namespace alea::test
