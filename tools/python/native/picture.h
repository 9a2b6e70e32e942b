#pragma once

#include <string>

#include "alea/core/game/scene.h"

namespace alea::python {

// For a notebook.
std::string SvgOf(const Scene& scene);

}  // namespace alea::python
