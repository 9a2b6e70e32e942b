#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/tools/cli/command.h"
#include "alea/v1/record.pb.h"

namespace alea::cli {

// As `FindRecordFiles`, and warns of the files that a run among `paths` has lost.
std::vector<std::filesystem::path> FindRecordsToRead(const std::vector<std::string>& paths);

// The PATH arguments of the `records` commands. A damaged block or a bad game costs only itself:
// it is reported, and makes the exit status 2.
class RecordInput {
 public:
  // Returns false to stop. An `InputError` marks the game as bad.
  using Visitor = std::function<bool(const Variant& variant, const v1::Game& game)>;

  void Declare(Flags& flags);
  void ForEachGame(const Visitor& visit);

  const std::vector<std::string>& paths() const { return paths_; }
  int64_t files() const { return files_; }
  int64_t problems() const { return problems_; }
  int ExitStatus() const { return problems_ == 0 ? kExitOk : kExitBadInput; }

 private:
  std::vector<std::string> paths_;
  int64_t files_ = 0;
  int64_t problems_ = 0;
};

}  // namespace alea::cli
