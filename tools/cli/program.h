#pragma once

// The whole command line as a library. A program that registers a game of its own and then calls
// `Main` has every command for that game.

#include <string_view>

namespace alea::cli {

// Runs the command that the arguments name, reports any error, and returns the exit status.
int Main(int argc, char** argv);

// The name by which the program was started.
std::string_view ProgramName();

}  // namespace alea::cli
