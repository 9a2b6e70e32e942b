#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "alea/core/rules/settings.h"

namespace alea::fairy {

// One variant of a Fairy-Stockfish file, with all that it inherits.
class IniSection {
 public:
  // A parent that the file lacks is taken from Fairy-Stockfish's built-in variants. `source` names
  // the text in messages. Throws `InputError`.
  IniSection(std::string_view text, const std::string& source, std::string_view name);

  struct Entry {
    // As it was written.
    std::string key;
    Setting value;
    // Of its section: 0 for the furthest ancestor.
    size_t generation = 0;
  };

  // Those of the furthest ancestor first, each in its file's order.
  const std::vector<Entry>& entries() const { return entries_; }
  // The file and the line of its heading.
  const std::string& origin() const { return origin_; }
  const std::string& name() const { return name_; }

 private:
  std::vector<Entry> entries_;
  std::string origin_;
  std::string name_;
};

}  // namespace alea::fairy
