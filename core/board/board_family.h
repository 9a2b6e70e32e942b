#pragma once

#include "alea/core/rules/family.h"

namespace alea::board {

Family BoardFamily();

}  // namespace alea::board
