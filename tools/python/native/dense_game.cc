#include "alea/tools/python/native/dense_game.h"

#include <algorithm>
#include <utility>

#include "alea/core/game/outcome_text.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::python {

DenseGame::DenseGame(std::shared_ptr<const Variant> variant)
    : variant_(std::move(variant)),
      space_(dynamic_cast<const ActionSpace&>(*variant_)),
      action_shape_(space_.ActionShape()),
      grid_(GridOf(variant_->encoding())),
      planes_(board_planes() + (grid_.features.globals - 1) / (rows() * columns()) + 1),
      has_attacks_(variant_->HasAttacks()) {}

void DenseGame::WritePlanes(std::span<const uint16_t> features, float* planes) const {
  std::fill_n(planes, PlanesSize(), 0.0f);
  for (const uint16_t feature : features) planes[places()[feature]] += 1;
}

void DenseGame::WriteMask(std::span<const int> numbers, bool* mask) const {
  std::fill_n(mask, actions(), false);
  for (const int number : numbers) mask[number] = true;
}

void DenseGame::Number(const LeafBatch& leaves, std::vector<int>& numbers) const {
  numbers.resize(leaves.keys.size());
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    space_.NumberActions(leaves.FeaturesOf(leaf), leaves.KeysOf(leaf),
                         numbers.data() + leaves.key_starts[leaf]);
  }
}

void DenseGame::CheckSame(const DenseGame& other, const char* what) const {
  const RuleSet& own = variant_->rules();
  const RuleSet& theirs = other.variant_->rules();
  if (this == &other || own.toml == theirs.toml) return;
  throw InputError("the {} has the rules of {}, which differ from those of this {}", what,
                   Quoted(theirs.name), Quoted(own.name));
}

void EncodedPosition::Assign(const DenseGame& game, const Position& position) {
  leaf.Clear();
  position.Encode(leaf);
  game.Number(leaf, numbers);
}

}  // namespace alea::python
