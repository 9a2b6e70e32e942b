#pragma once

#include "alea/core/rules/family.h"

namespace alea::chess {

Family ChessFamily();

}  // namespace alea::chess
