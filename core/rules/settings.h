#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/dice/fraction.h"

namespace alea {

// One value as the user wrote it. It gets its type from whoever reads it, so "3" in an agent's
// spec and 3 in a TOML file are alike.
struct Setting {
  std::string text;
  bool is_list = false;
  std::vector<Setting> items;
  // Where it was written, for messages: "rules.toml:3", "--set".
  std::string origin;
  // What a path in it is relative to.
  std::filesystem::path folder;
};

// Values under dotted, lower-case keys, from rule files, flags or an agent's spec.
//
// Each reader checks its value and throws an `InputError` that names the origin, the key and the
// remedy. It also notes the value that it settled on, so that `RejectUnread` can refuse mistyped
// keys and `ResolvedToml` can write out everything that was in force, defaults included.
class Settings {
 public:
  using Names = std::span<const std::string_view>;

  // Replaces any earlier value.
  void Set(std::string_view key, Setting value);
  // False, with nothing changed, if the key has a value.
  bool Add(std::string_view key, Setting value);
  // Removes a value and returns it.
  std::optional<Setting> Take(std::string_view key);
  // Takes over all of `other`'s values, which replace ours.
  void Merge(Settings other);
  // Takes over those of `defaults`' values whose keys we lack.
  void MergeBeneath(Settings defaults);

  // Also makes `key` a candidate for "the nearest is ...".
  bool Has(std::string_view key);
  // Removes every key under `prefix`, which ends in a dot.
  void Drop(std::string_view prefix);
  // The next part of every key under `prefix`: "bat" for "units.bat.hp" under "units". Sorted.
  std::vector<std::string> Children(std::string_view prefix) const;

  bool Bool(std::string_view key, bool fallback);
  int64_t Int(std::string_view key, int64_t fallback, int64_t min, int64_t max);
  double Real(std::string_view key, double fallback, double min, double max);
  Fraction Exact(std::string_view key, Fraction fallback, Fraction min, Fraction max);
  std::string Text(std::string_view key, std::string_view fallback);
  // An index into `names`, matched in any letter case.
  size_t Choice(std::string_view key, size_t fallback, Names names);
  template <typename Enum>
  Enum ChoiceOf(std::string_view key, Enum fallback, Names names) {
    return static_cast<Enum>(Choice(key, static_cast<size_t>(fallback), names));
  }
  // The items of a list; none if the key is not set. "2,2,5,10" counts as a list too.
  std::vector<Setting> List(std::string_view key);
  // The words of a text or of a list, in lower case. Commas part words too.
  std::vector<std::string> Words(std::string_view key, std::string_view fallback);
  // Relative to the file that named it. Empty if the key is not set.
  std::filesystem::path Path(std::string_view key);

  // Throws, blaming the place where `key` was set.
  [[noreturn]] void Fail(std::string_view key, std::string_view problem) const;
  // Throws for the first key under `prefix` that nobody read. `reader` names who could have.
  void RejectUnread(std::string_view reader, std::string_view prefix = "") const;

  // Every value that was read, as TOML with a table for each first part of a key.
  std::string ResolvedToml() const;

 private:
  // Null if the key is not set. Refuses a list.
  const Setting* Scalar(std::string_view key);
  void Resolve(std::string_view key, std::string toml);

  std::map<std::string, Setting, std::less<>> values_;
  std::set<std::string, std::less<>> known_;
  std::map<std::string, std::string, std::less<>> resolved_;
  std::vector<std::string> resolved_order_;
};

}  // namespace alea
