#include "alea/training/run/record_ledger.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLedger = "ledger.txt";
// A line of 50 bytes stands for a file of 64 MiB.
constexpr size_t kMaxLedgerBytes = size_t{8} << 20;

int PartOfFile(const fs::path& file) {
  const std::string stem = file.stem().string();
  const std::vector<std::string_view> parts = Split(stem, '_');
  return parts.size() > 1 ? ParseNumber<int>(parts[1]).value_or(0) : 0;
}

}  // namespace

std::string SessionFileName(int session, int part) {
  const std::string suffix = part > 0 ? fmt::format("_{:06}", part) : "";
  return fmt::format("{:05}{}{}", session, suffix, kRecordExtension);
}

std::optional<int> SessionOfFile(const fs::path& file) {
  const std::string stem = file.stem().string();
  const std::optional<uint16_t> session = ParseNumber<uint16_t>(Split(stem, '_').front());
  if (!session || file.filename() != SessionFileName(*session, PartOfFile(file))) {
    return std::nullopt;
  }
  return session;
}

RecordLedger::RecordLedger(fs::path records, int session)
    : records_(std::move(records)), session_(session) {
  const fs::path path = records_ / kLedger;
  if (!fs::exists(path)) return;
  const std::string text = ReadFile(path, kMaxLedgerBytes);
  for (const std::string_view line : Split(text, '\n')) {
    const std::vector<std::string_view> words = Words(line);
    if (words.empty()) continue;
    const auto games = words.size() == 3 ? ParseNumber<int64_t>(words[1]) : std::nullopt;
    const auto positions = games ? ParseNumber<int64_t>(words[2]) : std::nullopt;
    if (!positions || *games < 0 || *positions < 0 || words[0].find('/') != words[0].npos) {
      throw InputError("{} has the bad line {}", Quoted(path.string()), Quoted(line));
    }
    marks_.push_back({std::string(words[0]), *games, *positions});
  }
}

std::ptrdiff_t RecordLedger::GoneAtStart() const {
  const auto is_there = [&](const Mark& mark) { return fs::exists(records_ / mark.file); };
  return std::ranges::find_if(marks_, is_there) - marks_.begin();
}

RecordLedger::Mark RecordLedger::Settled(int64_t positions) const {
  const std::ptrdiff_t gone = GoneAtStart();
  for (std::ptrdiff_t i = std::ssize(marks_) - 1; i >= 0; --i) {
    if (i < gone || marks_.back().positions - marks_[i].positions >= positions) return marks_[i];
  }
  return {};
}

std::vector<fs::path> RecordLedger::FilesAfter(const Mark& mark) const {
  std::vector<fs::path> files = RecordFilesUnder(records_);
  std::erase_if(files,
                [&](const fs::path& file) { return !IsOwn(file) || file.filename() <= mark.file; });
  return files;
}

RecordLedger::Place RecordLedger::Find(int64_t number, const fs::path& after) const {
  Mark passed;
  for (const Mark& mark : marks_) {
    const fs::path file = records_ / mark.file;
    if (mark.games > number && file > after && fs::exists(file)) break;
    passed = mark;
  }
  const std::vector<fs::path> files = FilesAfter(passed);
  const auto next = std::ranges::upper_bound(files, after);
  return {next == files.end() ? fs::path() : *next, passed.games};
}

fs::path RecordLedger::LastFileOf(int session) const {
  const std::string marked = last().file;
  return records_ /
         SessionFileName(session, SessionOfFile(marked) == session ? PartOfFile(marked) + 1 : 0);
}

std::vector<fs::path> RecordLedger::Missing(bool pruned) const {
  std::vector<fs::path> files;
  for (const Mark& mark : marks_ | std::views::drop(pruned ? GoneAtStart() : 0)) {
    if (!fs::exists(records_ / mark.file)) files.push_back(records_ / mark.file);
  }
  return files;
}

bool RecordLedger::IsOwn(const fs::path& file) const {
  const std::optional<int> session = SessionOfFile(file);
  const auto is_of_session = [&](const Mark& mark) { return SessionOfFile(mark.file) == session; };
  return file.parent_path() == records_ && session &&
         (session == session_ || std::ranges::any_of(marks_, is_of_session));
}

void RecordLedger::Add(const fs::path& file, int64_t games, int64_t positions) {
  std::string newest = file.filename().string();
  if (newest <= last().file) return;
  // One mark stands for all the oldest files that are gone.
  std::vector<Mark> marks(marks_.begin() + std::max<std::ptrdiff_t>(GoneAtStart() - 1, 0),
                          marks_.end());
  marks.push_back({std::move(newest), games, positions});
  std::string text;
  for (const Mark& mark : marks) {
    text += fmt::format("{} {} {}\n", mark.file, mark.games, mark.positions);
  }
  WriteFileAtomically(records_ / kLedger, text);
  // Only now may `Prune` delete what the new mark covers.
  marks_ = std::move(marks);
}

void RecordLedger::Prune(uint64_t bytes) const {
  std::vector<fs::path> files = RecordFilesUnder(records_);
  std::erase_if(files, [&](const fs::path& file) { return !IsOwn(file); });
  uint64_t total = 0;
  for (const fs::path& file : files) total += fs::file_size(file);
  auto oldest = files.begin();
  for (const Mark& mark : marks_) {
    if (total <= bytes) return;
    // The marked file goes first, so that after a crash `Settled` passes over the rest.
    const auto end = std::upper_bound(oldest, files.end(), records_ / mark.file);
    for (const fs::path& file : std::views::reverse(std::ranges::subrange(oldest, end))) {
      total -= fs::file_size(file);
      fs::remove(file);
    }
    oldest = end;
  }
}

}  // namespace alea
