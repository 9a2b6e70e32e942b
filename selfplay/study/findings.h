#pragma once

// What a study finds. The page, the JSON and the CSV are all made from this.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/match/estimate.h"

namespace alea {

enum class Topic : uint8_t {
  kWhiteScore,
  kSurvival,
  kDraws,
  kDrawsByCause,
  kLength,
  kSetupShare,
  kDiceShare,
  kDoublingElo,
  kUpsets,
  kComebacks,
  kPieceElo,
  kPiecePawns,
  kLopsidedStarts,
  // In the order of `Trial::Sort`.
  kItemEffects,
  kSpellEffects,
  kMonsterEffects,
  kAllyEffects,
};

constexpr bool IsTrial(Topic topic) { return topic >= Topic::kItemEffects; }

enum class Unit : uint8_t { kShare, kWhole, kDecimal };

struct TopicInfo {
  // The key in JSON and CSV.
  std::string_view name;
  std::string_view title;
  Unit unit;
  // The value that means "no effect".
  double neutral;
  std::string_view explanation;
};

// By `Topic`.
inline constexpr std::array<TopicInfo, 17> kTopics = {{
    {"white_score", "White's score", Unit::kShare, 0.5,
     "White's share of the points: raw, and adjusted to take the luck of the dice out. In a "
     "dungeon White is the hero."},
    {"survival", "Survival by floor", Unit::kShare, 0, "The runs that get past each floor."},
    {"draws", "Draws", Unit::kShare, 0, "The share of games that are drawn."},
    {"draws_by_cause", "Draws by cause", Unit::kShare, 0,
     "As shares of all games. A draw by max-plies was cut off."},
    {"length", "Length", Unit::kWhole, 0, "In plies."},
    {"setup_share", "Variance due to the setup", Unit::kShare, 0,
     "How much of the variance of the result lies between the starts."},
    {"dice_share", "Variance due to the dice", Unit::kShare, 0,
     "How much of the variance of the result the referee's measure of luck explains. A better "
     "referee would find more."},
    {"doubling_elo", "Elo gained by doubling the search", Unit::kWhole, 0,
     "The more that thinking pays, the more the game is one of skill."},
    {"upsets", "Upsets", Unit::kShare, 0.5,
     "The decisive games that the agent wins against itself with twice the search."},
    {"comebacks", "Comebacks", Unit::kShare, 0,
     "The decisive games whose winner had, by the search, an expected score below 25% at some "
     "time."},
    {"piece_elo", "Piece values in Elo", Unit::kWhole, 0,
     "What one more of a piece is worth to its owner, fitted from quiet positions to results."},
    {"piece_pawns", "Piece values in pawns", Unit::kDecimal, 0,
     "The same over the value of the least piece, White's where the colours differ, if the games "
     "show clearly that it has one."},
    {"lopsided_starts", "The most lopsided starts", Unit::kShare, 0.5,
     "White's score from the starts that looked most one-sided. It comes from fresh games, since "
     "the games that picked a start flatter it."},
    {"item_effects", "Trials of items", Unit::kShare, 0,
     "The change in the share of the floors that the hero gets past, on the same seeds, if it is "
     "given the item at the start of each floor. What is worn is given once."},
    {"spell_effects", "Trials of spells", Unit::kShare, 0,
     "The same, if the hero knows the spell from the start."},
    {"monster_effects", "Trials of monsters", Unit::kShare, 0,
     "The same, with one more of the monster in each battle of the floors that it haunts. A boss "
     "takes the place of the other bosses there."},
    {"ally_effects", "Trials of allies", Unit::kShare, 0,
     "The same, if a unit that is never a monster joins the party on each floor."},
}};

inline const TopicInfo& InfoOf(Topic topic) { return kTopics[static_cast<size_t>(topic)]; }

struct Figure {
  Topic topic;
  // The cause, piece, floor, item or start, for a topic with several figures.
  std::string subject;
  Estimate estimate;
  // How many games it rests on.
  int64_t games = 0;
};

// Null if there is none.
inline const Figure* FindFigure(std::span<const Figure> figures, Topic topic,
                                std::string_view subject = "") {
  const auto found = std::ranges::find_if(figures, [&](const Figure& figure) {
    return figure.topic == topic && figure.subject == subject;
  });
  return found == figures.end() ? nullptr : &*found;
}

// A game to step through.
struct Exhibit {
  struct Frame {
    // What led here.
    std::string caption;
    // A board game's position as text, or any other game's drawing.
    std::string picture;
  };

  std::string title;
  bool on_board = false;
  std::vector<Frame> frames;
};

// A piece of content that has no trial.
struct Untested {
  Topic topic;
  std::string name;
  std::string reason;
};

struct Findings {
  // The variant's name in this study.
  std::string name;
  // As a rule file.
  std::string rules;
  std::string white;
  std::string black;
  // Empty without one.
  std::string referee;
  // Over all parts of the study.
  int64_t games = 0;
  // The main games that reached the limit of plies.
  int64_t cut_off = 0;
  // A figure that the games cannot give is left out.
  std::vector<Figure> figures;
  // The headline figures again, by an agent with less search. Both are empty if there is none.
  std::string weaker;
  std::vector<Figure> weaker_figures;
  // What each subject of `kPieceElo` is commonly worth, if the game says.
  std::map<std::string, double> usual_worths;
  std::vector<Untested> untested;
  std::vector<Exhibit> exhibits;
  // Limits that the reader should know of.
  std::vector<std::string> notes;
};

}  // namespace alea
