#pragma once

// What a server tells its operator.

#include <stop_token>
#include <vector>

#include "alea/service/backend.h"
#include "alea/service/metrics.h"

namespace alea {

std::vector<Reading> ReadingsOf(const Backend& backend);

// Logs each worker's rate once a minute, until `stop`.
void LogRosters(const Backend& backend, const std::stop_token& stop);

}  // namespace alea
