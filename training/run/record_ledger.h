#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace alea {

// The learner's own files sort by name in the order of their writing.
std::string SessionFileName(int session, int part);
// Nothing for a file that is named in any other way.
std::optional<int> SessionOfFile(const std::filesystem::path& file);

// Notes how many games a run had at the end of each of its record files. So old files can be
// deleted, and need not be read at a restart, while the run's counts stay right.
class RecordLedger {
 public:
  struct Mark {
    // A file's name in the records' folder. The files are in the order of their names.
    std::string file;
    // In it and in all files before it.
    int64_t games = 0;
    int64_t positions = 0;
  };

  struct Place {
    // Empty if there is none.
    std::filesystem::path file;
    // At least this many of the run's games come before it.
    int64_t games_before = 0;
  };

  // Reads the ledger in the folder, if there is one. Throws `InputError` if it is malformed.
  // `session` is the last that began, whose files may have no mark yet.
  RecordLedger(std::filesystem::path records, int session);

  // The last mark up to which nothing needs reading: later marks cover `positions` more, or all
  // marked files up to it are gone. It has no name and no games if all files are needed.
  Mark Settled(int64_t positions) const;
  // The learner's own files that a mark does not cover.
  std::vector<std::filesystem::path> FilesAfter(const Mark& mark) const;
  // The first of the learner's files past `after` that may hold the game `number` or a later one.
  Place Find(int64_t number, const std::filesystem::path& after) const;
  // It has no name and no games if there is none.
  Mark last() const { return marks_.empty() ? Mark() : marks_.back(); }

  // The file that a session wrote last, going by the marks.
  std::filesystem::path LastFileOf(int session) const;
  // The marked files that are gone. `Prune` deletes the oldest, which `pruned` leaves out.
  std::vector<std::filesystem::path> Missing(bool pruned) const;
  // False for a file that the user has put among the records, even if it is named like the others.
  bool IsOwn(const std::filesystem::path& file) const;

  // Marks one of the learner's own files, unless it or a later one is marked. It must be finished
  // and on disk.
  void Add(const std::filesystem::path& file, int64_t games, int64_t positions);
  // Deletes the oldest marked files until all records take at most `bytes`, or none is left.
  void Prune(uint64_t bytes) const;

 private:
  // How many of the first marks have lost their files.
  std::ptrdiff_t GoneAtStart() const;

  std::filesystem::path records_;
  int session_;
  std::vector<Mark> marks_;
};

}  // namespace alea
