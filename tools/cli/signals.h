#pragma once

#include <stop_token>
#include <string>
#include <vector>

namespace alea::cli {

// From the first call on, SIGINT, SIGTERM and SIGHUP request a stop instead of ending the process.
// A repeated signal changes nothing, since Slurm sends SIGTERM twice.
std::stop_token StopOnSignal();
// A read from a pipe may wait for ever, so if one is among `paths` a signal keeps its power to end
// the process.
std::stop_token StopOnSignalUnlessPiped(const std::vector<std::string>& paths);

}  // namespace alea::cli
