#include "alea/core/games/chess/endgame/table_file.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include <crc32c/crc32c.h>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"

namespace alea::endgame {
namespace {

constexpr std::string_view kFormat = "alea endgame 1\n";
// A table in which every value changed at every ply would take 213 MB.
constexpr size_t kLargestFile = size_t{256} << 20;

template <typename T>
void Append(const std::vector<T>& items, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

// False if `bytes` has too few.
template <typename T>
bool Take(size_t count, std::string_view& bytes, std::vector<T>& items) {
  if (bytes.size() < count * sizeof(T)) return false;
  items.resize(count);
  bytes.copy(reinterpret_cast<char*>(items.data()), count * sizeof(T));
  bytes.remove_prefix(count * sizeof(T));
  return true;
}

bool IsValue(ClockValues::Change change) {
  constexpr float kRounding = 1e-3f;
  return std::abs(change.value) <= 1 + kRounding;
}

bool Read(std::string_view bytes, Table& table) {
  if (!bytes.starts_with(kFormat)) return false;
  bytes.remove_prefix(kFormat.size());
  std::vector<uint32_t> checksum;
  if (!Take(1, bytes, checksum) || checksum[0] != crc32c::Crc32c(bytes.data(), bytes.size())) {
    return false;
  }
  for (ClockValues& slice : table.slices()) {
    if (!Take(table.NodesPerSlice() + 1, bytes, slice.starts) ||
        !std::ranges::is_sorted(slice.starts) || !Take(slice.starts.back(), bytes, slice.changes) ||
        !std::ranges::all_of(slice.changes, IsValue)) {
      return false;
    }
  }
  return bytes.empty();
}

}  // namespace

std::string TableFileName(const chess::Rules& rules, chess::Piece man) {
  uint64_t hash = Mix(static_cast<uint64_t>(rules.check) << 8 | static_cast<int>(rules.combat));
  for (const auto& side : rules.odds) {
    for (const auto& attacker : side) {
      for (const auto& defender : attacker) {
        for (const DamageOdds& odds : defender)
          hash = Mix(Mix(hash + odds.total) + odds.weights[0]);
      }
    }
  }
  return fmt::format("{}-{}-{:016x}.table", Name(man.owner()), chess::kPieceNames[man.type()],
                     hash);
}

void SaveTable(Table& table, const std::filesystem::path& path) {
  std::string body;
  for (const ClockValues& slice : table.slices()) {
    Append(slice.starts, body);
    Append(slice.changes, body);
  }
  std::string bytes(kFormat);
  Append(std::vector{crc32c::Crc32c(body.data(), body.size())}, bytes);
  CreateFolder(path.parent_path());
  WriteFileAtomically(path, bytes + body);
}

void LoadTable(const std::filesystem::path& path, Table& table) {
  if (!Read(ReadFile(path, kLargestFile), table)) {
    throw InputError("{} is damaged or of another version", Quoted(path.string()));
  }
}

}  // namespace alea::endgame
