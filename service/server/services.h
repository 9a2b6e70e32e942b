#pragma once

#include <vector>

#include "alea/service/server/backend.h"
#include "alea/service/server/call.h"

namespace alea {

// The services of `alea.v1`. `backend` must outlive them.
std::vector<MethodTable> MakeServices(Backend& backend);

}  // namespace alea
