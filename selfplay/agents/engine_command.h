#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace alea {

// The program that a `uci` agent's `cmd` names, then its arguments. Text that names a program as
// it stands is never split. Other text is split at spaces outside quotes, and is an `InputError` if
// one of those spaces might be part of the program's path.
std::vector<std::string> ParseEngineCommand(std::string_view text);

}  // namespace alea
