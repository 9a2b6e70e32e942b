#pragma once

#include <deque>

#include "alea/service/server/backend.h"
#include "alea/service/server/raw_service.h"

namespace alea {

// The services of `alea.v1`. `backend` must outlive them.
std::deque<RawService> MakeServices(Backend& backend);

}  // namespace alea
