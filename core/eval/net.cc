#include "alea/core/eval/net.h"

#include <algorithm>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {

void Net::CheckFits(const Variant& variant, bool transfer) const {
  info_.CheckFits(variant, transfer);
  const Encoding& own = *variant.encoding().OfVersion(info_.encoding_version);
  const IndexCounts lean = {own.lean_features, own.slots, own.classes};
  // A net that runs elsewhere takes all that the game gives.
  if (sizes_ != own.Counts() && sizes_ != lean && sizes_ != variant.encoding().Counts()) {
    throw InputError("model {} does not fit {}: its tensors have other sizes than its inputs need",
                     info_.id, Quoted(variant.rules().name));
  }
}

bool Net::Accepts(const LeafBatch& leaves, const Encoding& encoding) const {
  const int64_t features = std::max<int64_t>(sizes_.features, encoding.features);
  const int64_t slots = std::max<int64_t>(sizes_.slots, encoding.slots);
  const int64_t classes = std::max<int64_t>(sizes_.classes, encoding.classes);
  return std::ranges::all_of(leaves.features, [&](uint16_t i) { return i < features; }) &&
         std::ranges::all_of(leaves.keys, [&](PolicyKey key) {
           return key.slot < sizes_.slots && key.action_class < sizes_.classes &&
                  key.second_slot < slots && key.second_class < classes;
         });
}

}  // namespace alea
