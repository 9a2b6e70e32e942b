#pragma once

// What a server tells its operator.

#include <stop_token>
#include <vector>

#include "alea/service/rpc/metrics.h"
#include "alea/service/server/backend.h"

namespace alea {

std::vector<Reading> ReadingsOf(const Backend& backend);

// Logs each worker's rate once a minute, until `stop`.
void LogWorkers(const Backend& backend, const std::stop_token& stop);

}  // namespace alea
