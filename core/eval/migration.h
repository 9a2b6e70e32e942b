#pragma once

#include "alea/core/eval/model.h"

namespace alea {

// A sparse model of one of `encoding`'s earlier versions, rewritten to read today's. It keeps its
// id and gives the values that it did. Any other model comes back as it is.
Model Migrated(Model model, const Encoding& encoding);

}  // namespace alea
