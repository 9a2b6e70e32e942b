#pragma once

#include <filesystem>

#include "alea/core/game/variant.h"
#include "alea/core/util/files.h"
#include "alea/core/util/stopwatch.h"
#include "alea/v1/record.pb.h"

namespace alea {

inline constexpr std::string_view kRecordExtension = ".alea";

// Creates `folder` and returns the path of `name` in it. Throws `InputError` if the folder already
// holds records.
std::filesystem::path NewRecordFile(const std::filesystem::path& folder, const std::string& name);

// Writes games to a record file, for one thread at a time. Games wait in memory until they
// fill a block, or one is added a few seconds after the last block, so call `Sync` after the last.
class RecordWriter {
 public:
  // Throws `InputError` if the file exists.
  explicit RecordWriter(const std::filesystem::path& path);
  // Adds to the end of a file that is open for writing.
  explicit RecordWriter(File file);

  // From now on a block waits until it is full, so that the same games give the same bytes.
  void IgnoreTheClock() { flushes_in_time_ = false; }

  // Throws `InputError` for a game that fails `CheckColumns`.
  void Add(const RuleSet& rules, v1::Game game);
  // After this the games outlive the process.
  void Flush();
  // After this they outlive the machine.
  void Sync();

  const std::filesystem::path& path() const { return file_.path(); }

 private:
  File file_;
  v1::GameBatch batch_;
  size_t batch_bytes_ = 0;
  Stopwatch since_flush_;
  bool flushes_in_time_ = true;
};

}  // namespace alea
