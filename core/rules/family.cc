#include "alea/core/rules/family.h"

#include <utility>

#include "alea/core/util/text.h"

namespace alea {
namespace {

std::vector<Family>& Registry() {
  static std::vector<Family> families = BuiltInFamilies();
  return families;
}

}  // namespace

const std::vector<Family>& Families() { return Registry(); }

const Family::Preset* PresetNamed(std::string_view name) {
  const auto bare = [](std::string_view text) {
    std::string letters = Lower(text);
    std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
    return letters;
  };
  const std::string wanted = bare(name);
  for (const Family& family : Families()) {
    for (const Family::Preset& preset : family.presets) {
      if (!wanted.empty() && (wanted == bare(preset.name) || wanted == bare(preset.alias)))
        return &preset;
    }
  }
  return nullptr;
}

void RegisterFamily(Family family) { Registry().push_back(std::move(family)); }

}  // namespace alea
