#include "alea/core/games/fairy/betza.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string>

#include "alea/core/util/error.h"
#include "alea/core/util/portable_math.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

struct Offset {
  int dx;
  int dy;
};

struct Atom {
  char letter;
  // With dx at least dy.
  Offset step;
  // A king and a queen also go diagonally.
  bool is_double = false;
  bool rides = false;
};

constexpr std::array<Atom, 15> kAtoms = {{
    {'W', {1, 0}},
    {'F', {1, 1}},
    {'D', {2, 0}},
    {'N', {2, 1}},
    {'A', {2, 2}},
    {'H', {3, 0}},
    {'C', {3, 1}},
    {'L', {3, 1}},
    {'Z', {3, 2}},
    {'J', {3, 2}},
    {'G', {3, 3}},
    {'K', {1, 0}, true},
    {'R', {1, 0}, false, true},
    {'B', {1, 1}, false, true},
    {'Q', {1, 0}, true, true},
}};

bool IsAmong(char letter, std::string_view letters) { return letters.find(letter) != letters.npos; }

// Whether a step lies in the half of the compass that a letter names, its edge included.
bool InHalf(char letter, Offset step) {
  return (letter != 'f' || step.dy >= 0) && (letter != 'b' || step.dy <= 0) &&
         (letter != 'r' || step.dx >= 0) && (letter != 'l' || step.dx <= 0);
}

// The same for a quarter, or for `v` and `s` two quarters.
bool InQuarter(char letter, Offset step) {
  const int lean = std::abs(step.dy) - std::abs(step.dx);
  return letter != 'h' && InHalf(letter, step) && (IsAmong(letter, "fbv") ? lean >= 0 : lean <= 0);
}

// `pair` is two letters; a single one counts as doubled.
bool Names(std::string_view pair, Offset step, bool is_orthogonal) {
  if (is_orthogonal) return InQuarter(pair[0], step) || InQuarter(pair[1], step);
  if (pair[1] == 'h') return InHalf(pair[0], step);
  if (pair[0] == 'h') {
    const int turn = step.dx * step.dy * (std::abs(step.dy) - std::abs(step.dx));
    return pair[1] == 'r' ? turn >= 0 : turn <= 0;
  }
  return InHalf(pair[0], step) && InQuarter(pair[1], step);
}

// The small letters before an atom.
struct Modifiers {
  explicit Modifiers(std::string_view text) {
    for (size_t i = 0; i < text.size(); ++i) {
      const char letter = text[i];
      if (IsAmong(letter, "mcpgnie")) {
        modes += letter;
        continue;
      }
      if (!IsAmong(letter, "fbvlrsh")) {
        throw InputError("has {}, which is no modifier; choose from f b l r v s h m c p g n i e",
                         Quoted({&letter, 1}));
      }
      const char next = i + 1 < text.size() ? text[i + 1] : ' ';
      const bool pairs = next == letter || (IsAmong(letter, "fbvh") && IsAmong(next, "lrsh")) ||
                         (IsAmong(letter, "lrs") && IsAmong(next, "fbvh"));
      directions.push_back({letter, pairs ? text[++i] : letter});
      if (directions.back() == "hh" || directions.back() == "hs") {
        throw InputError("has an 'h' that halves nothing; write fh, bh, lh, rh, hl or hr");
      }
    }
  }

  bool Has(char mode) const { return IsAmong(mode, modes); }

  std::string modes;
  std::vector<std::string> directions;
};

// `range` is 0 unless the text gives one.
Leg ModelLeg(const Modifiers& modifiers, const Atom& atom, int range) {
  const bool rides = atom.rides || range > 0;
  Leg leg = {.range = range > 0 ? range
                      : rides   ? Leg::kNoLimit
                                : 1,
             .moves = modifiers.Has('m') || !(modifiers.Has('c') || modifiers.Has('e')),
             .captures = modifiers.Has('c') || modifiers.Has('e') || !modifiers.Has('m'),
             .is_initial = modifiers.Has('i')};
  if (modifiers.Has('p') || modifiers.Has('g')) {
    if (!rides) throw InputError("lets a leaper hop; 'p' and 'g' go with a rider, as in pR or gQ");
    leg.way = Leg::Way::kHop;
    if (modifiers.Has('g') && range == 0) leg.range = 1;
  }
  if (modifiers.Has('n')) {
    if (rides) throw InputError("makes a rider lame; 'n' goes with a leaper, as in nN");
    if (atom.step.dx > 1) leg.way = Leg::Way::kLame;
  }
  return leg;
}

void AddLegs(const Modifiers& modifiers, const Atom& atom, int range, std::vector<Leg>& legs) {
  Leg leg = ModelLeg(modifiers, atom, range);
  const bool is_orthogonal = !atom.is_double && atom.step.dy == 0;
  for (leg.dx = -3; leg.dx <= 3; ++leg.dx) {
    for (leg.dy = -3; leg.dy <= 3; ++leg.dy) {
      const int major = std::max(std::abs(leg.dx), std::abs(leg.dy));
      const int minor = std::min(std::abs(leg.dx), std::abs(leg.dy));
      if (major != atom.step.dx || (minor != atom.step.dy && !atom.is_double)) continue;
      const auto names = [&](const std::string& pair) {
        return Names(pair, {leg.dx, leg.dy}, is_orthogonal);
      };
      if (modifiers.directions.empty() || std::ranges::any_of(modifiers.directions, names)) {
        legs.push_back(leg);
      }
    }
  }
}

// How many squares the leg reaches on average, on a chess board that is a third full.
double MobilityOf(const Leg& leg) {
  constexpr double kFree = 0.7;
  const int major = std::max(std::abs(leg.dx), std::abs(leg.dy));
  double mobility = 0;
  double clear = 1;
  // For a hopper: the chance of exactly one piece on the way, and near enough.
  double hurdle = 0;
  for (int steps = 1; steps * major < 8 && (leg.way == Leg::Way::kHop || steps <= leg.range);
       ++steps) {
    const double on_board = (8 - steps * std::abs(leg.dx)) * (8 - steps * std::abs(leg.dy)) / 64.0;
    mobility += on_board * (leg.way == Leg::Way::kHop ? hurdle : clear);
    hurdle = (leg.range > 1 ? hurdle * kFree : 0) + clear * (1 - kFree);
    clear *= kFree;
  }
  for (int i = 1; leg.way == Leg::Way::kLame && i < major; ++i) mobility *= kFree;
  return mobility;
}

}  // namespace

std::vector<Leg> ParseBetza(std::string_view text) {
  if (text.size() > kMaxBetzaLength) {
    throw InputError("is longer than the limit of {} letters", kMaxBetzaLength);
  }
  std::vector<Leg> legs;
  for (text = Trim(text); !text.empty(); text = Trim(text)) {
    const size_t at = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
    if (at == text.npos) {
      throw InputError("ends in {}; an atom is a capital, as in N or fR", Quoted(text));
    }
    const auto* atom = std::ranges::find(kAtoms, text[at], &Atom::letter);
    if (atom == kAtoms.end()) {
      throw InputError("has no atom at {}; choose from W F D N A H C Z G K R B Q",
                       Quoted(text.substr(at)));
    }
    const Modifiers modifiers(text.substr(0, at));
    text.remove_prefix(at + 1);
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const bool doubled = text.starts_with(atom->letter);
    int range = doubled ? Leg::kNoLimit : 0;
    if (digits > 0) {
      range = ParseNumber<int>(text.substr(0, digits)).value_or(0);
      if (range == 0 || range > Leg::kNoLimit) range = Leg::kNoLimit;
    }
    text.remove_prefix(doubled ? 1 : digits);
    AddLegs(modifiers, *atom, range, legs);
  }
  std::ranges::sort(legs);
  legs.erase(std::ranges::unique(legs).begin(), legs.end());
  return legs;
}

double EstimateWorth(const std::vector<Leg>& legs) {
  // The curve goes through a knight at 3 and a queen at 9.
  constexpr float kKnightMobility = 5.25f;
  constexpr float kExponent = 1.12f;
  double mobility = 0;
  for (const Leg& leg : legs) {
    if (leg.is_initial) continue;
    mobility += MobilityOf(leg) * ((leg.captures ? 2 : 0) + (leg.moves ? 1 : 0)) / 3;
  }
  const float share = static_cast<float>(std::max(mobility, 1.0)) / kKnightMobility;
  return std::min(std::round(30 * Exp(kExponent * Log(share))), 1000.0f) / 10.0;
}

}  // namespace alea::fairy
