#include "alea/core/eval/net.h"

#include <algorithm>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {

void Net::CheckFits(const Variant& variant, bool transfer) const {
  info_.CheckFits(variant, transfer);
  if (sizes_ != variant.encoding().Counts()) {
    throw InputError("model {} does not fit {}: its tensors have other sizes than its inputs need",
                     info_.id, Quoted(variant.rules().name));
  }
}

bool Net::Accepts(const LeafBatch& leaves) const {
  return std::ranges::all_of(leaves.features, [&](uint16_t i) { return i < sizes_.features; }) &&
         std::ranges::all_of(leaves.keys, [&](PolicyKey key) {
           return key.slot < sizes_.slots && key.action_class < sizes_.classes;
         });
}

}  // namespace alea
