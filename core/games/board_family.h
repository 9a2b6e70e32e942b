#pragma once

#include "alea/core/rules/family.h"

namespace alea {

// Every board game. Rules that fit the orthodox board are played there, and the rest on the general
// one.
Family BoardFamily();

}  // namespace alea
