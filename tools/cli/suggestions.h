#pragma once

// What may be typed next on a command line, by the commands' own declarations.

#include <string>
#include <string_view>
#include <vector>

namespace alea::cli {

struct Suggestions {
  struct Word {
    std::string text;
    std::string help;
  };

  // Each begins with the last word of the line or, in --flag=value, with the value.
  std::vector<Word> words;
  // A path may stand here too.
  bool files = false;
};

// `line` runs from the program's name to the cursor, with the shell's quotes.
Suggestions Suggest(std::string_view line);

}  // namespace alea::cli
