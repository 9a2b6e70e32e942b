#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/games/fairy/spec.h"
#include "alea/core/rules/settings.h"

namespace alea::fairy {

// Reads the keys whose values name pieces or squares. Each reader throws `InputError`.
class KeyReader {
 public:
  // `spec` must have its board and its pieces.
  KeyReader(const Spec& spec, Settings& settings) : spec_(spec), settings_(settings) {}

  // Names of pieces, in the order given, each perhaps more than once.
  std::vector<int> Pieces(const std::string& key, std::string_view usual);
  // "any" stands for all.
  Types TypeSet(const std::string& key, std::string_view usual);
  // Squares, ranks by their numbers, or "any".
  Set Zone(const std::string& key, std::string_view usual);
  int File(const std::string& key, int usual);
  // For a type that is named, or its letter. Nothing if there is none.
  std::optional<int> Find(std::string_view word) const;
  // The names of those that `accept` does, as a key's value.
  std::string NamesOf(const auto& accept) const {
    std::string names;
    for (const PieceSpec& piece : spec_.pieces) names += accept(piece) ? piece.name + ' ' : "";
    return names;
  }

 private:
  int TypeNamed(const std::string& key, std::string_view word) const;

  const Spec& spec_;
  Settings& settings_;
};

}  // namespace alea::fairy
