#pragma once

#include <stop_token>

namespace alea::cli {

// From the first call on, SIGINT, SIGTERM and SIGHUP request a stop instead of ending the process.
// A repeated signal changes nothing, since Slurm sends SIGTERM twice.
std::stop_token StopOnSignal();

}  // namespace alea::cli
