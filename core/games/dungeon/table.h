#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "alea/core/games/dungeon/rules.h"
#include "alea/core/rules/settings.h"

namespace alea::dungeon {

// One table of a content file, such as `units.bat`. A key that is not set stays out of the
// resolved rules, which would otherwise be mostly zeros; so a fallback is part of the format.
class Table {
 public:
  Table(Settings& settings, std::string path) : settings_(settings), path_(std::move(path)) {}

  // The names of the tables under `section`, sorted. Refuses more than `limit`, and bad names.
  static std::vector<std::string> Names(Settings& settings, const std::string& section, int limit);

  Settings& settings() const { return settings_; }
  std::string Key(std::string_view key) const { return path_ + '.' + std::string(key); }
  bool Has(std::string_view key) const { return settings_.Has(Key(key)); }

  int Int(std::string_view key, int fallback, int min, int max) const {
    return Has(key) ? static_cast<int>(settings_.Int(Key(key), fallback, min, max)) : fallback;
  }
  bool Flag(std::string_view key) const { return Has(key) && settings_.Bool(Key(key), false); }
  // The key must be set.
  size_t Choice(std::string_view key, Settings::Names names) const;
  std::vector<Setting> List(std::string_view key) const { return settings_.List(Key(key)); }

  Weights WeightsByFloor(std::string_view key) const;
  // Each entry is a number, or a range such as "2-4".
  ByFloor<Range> RangesByFloor(std::string_view key, int max) const;

  // The key, which must be set, names one of `kinds`; `what` says of what sort they are.
  template <typename Kind>
  uint8_t Id(std::string_view key, const std::vector<Kind>& kinds, std::string_view what) const {
    Require(key);
    const std::string name = settings_.Text(Key(key), "");
    try {
      return IdOf(kinds, Lower(Trim(name)), what);
    } catch (const InputError& error) {
      Fail(key, fmt::format("has the {}", error.what()));
    }
  }

  // The key, if it is set, lists some of `kinds`.
  template <typename Kind>
  std::vector<uint8_t> Ids(std::string_view key, const std::vector<Kind>& kinds,
                           std::string_view what) const {
    std::vector<uint8_t> ids;
    for (const Setting& entry : List(key)) {
      try {
        ids.push_back(IdOf(kinds, Lower(Trim(entry.text)), what));
      } catch (const InputError& error) {
        FailAt(entry, key, fmt::format("has the {}", error.what()));
      }
    }
    return ids;
  }

  // Each throws `InputError` with a file and a line: the key's, the list entry's, or the table's.
  [[noreturn]] void Fail(std::string_view key, std::string_view problem) const;
  [[noreturn]] void FailAt(const Setting& entry, std::string_view key,
                           std::string_view problem) const;
  [[noreturn]] void FailWhole(std::string_view problem) const;

 private:
  void Require(std::string_view key) const;
  std::vector<Setting> ListByFloor(std::string_view key) const;
  // The table's file and line with a colon, if they are known.
  std::string Origin() const;

  Settings& settings_;
  std::string path_;
};

}  // namespace alea::dungeon
