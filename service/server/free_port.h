#pragma once

#include "alea/service/rpc/address.h"

namespace alea {

// Throws `Error` if a server could not listen there now. It takes no call, and keeps nothing.
void RequireFreePort(const Address& address);

}  // namespace alea
