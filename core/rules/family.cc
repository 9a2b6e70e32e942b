#include "alea/core/rules/family.h"

#include <utility>

namespace alea {
namespace {

std::vector<Family>& Registry() {
  static std::vector<Family> families = BuiltInFamilies();
  return families;
}

}  // namespace

const std::vector<Family>& Families() { return Registry(); }

void RegisterFamily(Family family) { Registry().push_back(std::move(family)); }

}  // namespace alea
