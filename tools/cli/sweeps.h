#pragma once

// --sweep KEY=a,b,c.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace alea::cli {

// Parts `text` at the commas that are not inside a TOML string, list or table.
std::vector<std::string_view> ListedValues(std::string_view text);

// Every combination of the sweeps' values, each as a list of KEY=VALUE. Throws `InputError` if
// there are too many, once each of `games` variants has them all.
std::vector<std::vector<std::string>> Combinations(const std::vector<std::string>& sweeps,
                                                   size_t games);

// Of two values for a key only one would hold, though the variant's name might show the other.
void RefuseKeysGivenTwice(const std::vector<std::string>& swept,
                          const std::vector<std::string>& set, std::string_view own_flag);

}  // namespace alea::cli
