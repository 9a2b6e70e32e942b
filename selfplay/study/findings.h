#pragma once

// What a study finds. The page, the JSON and the CSV are all made from this.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/match/estimate.h"

namespace alea {

enum class Topic : uint8_t {
  kWhiteScore,
  kSurvival,
  kItemEffects,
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
};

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
inline constexpr std::array<TopicInfo, 14> kTopics = {{
    {"white_score", "First-mover advantage", Unit::kShare, 0.5,
     "White's share of the points: as played, and with the luck of the dice taken out."},
    {"survival", "Survival by floor", Unit::kShare, 0, "The runs that get past each floor."},
    {"item_effects", "Items", Unit::kShare, 0,
     "How much more often a hero who enters a floor with the item gets past it than one who "
     "enters the same floor without. Items come with other things, so this need not be a cause."},
    {"draws", "Draws", Unit::kShare, 0, "The share of games that are drawn."},
    {"draws_by_cause", "Draws by cause", Unit::kShare, 0,
     "As shares of all games. A draw by max-plies was cut short."},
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
     "What one more of a piece is worth, fitted from quiet positions to results."},
    {"piece_pawns", "Piece values in pawns", Unit::kDecimal, 0,
     "The same over a pawn's value, where the games show clearly that a pawn has one."},
    {"lopsided_starts", "The most lopsided starts", Unit::kShare, 0.5,
     "White's score from the starts that looked most one-sided. It comes from fresh games, since "
     "the games that picked a start flatter it."},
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

struct Findings {
  // The variant's name in this study.
  std::string name;
  std::string white;
  std::string black;
  // Empty without one.
  std::string referee;
  // Over all parts of the study.
  int64_t games = 0;
  // A figure that the games cannot give is left out.
  std::vector<Figure> figures;
  std::vector<Exhibit> exhibits;
  // Limits that the reader should know of.
  std::vector<std::string> notes;
};

}  // namespace alea
