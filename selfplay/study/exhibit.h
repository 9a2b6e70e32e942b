#pragma once

#include "alea/core/game/variant.h"
#include "alea/selfplay/study/findings.h"
#include "alea/v1/record.pb.h"

namespace alea {

// A long game is shown from some hundred plies before its end.
Exhibit ExhibitOf(const Variant& variant, const v1::Game& game);

}  // namespace alea
