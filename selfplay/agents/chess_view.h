#pragma once

// A board game's position as a chess engine may see it.

#include <cstdint>
#include <optional>
#include <string>

#include "alea/core/game/variant.h"

namespace alea {

struct EngineLimits {
  // It was told to castle as in Chess960. Otherwise it sees only the usual castling rights.
  bool chess960 = false;
  // It takes armies that no game of chess could produce.
  bool any_army = false;
};

struct ChessView {
  enum class Kind : uint8_t {
    kPlayable,
    // The mover can attack the king, which chess never allows.
    kKingAttack,
    // By the rules of chess the mover has no move.
    kMated,
    // An engine might crash on it.
    kUnfit,
  };

  Kind kind;
  // For `kPlayable`: plain FEN, without damage or phase.
  std::string fen;
  // For `kKingAttack`: the attack with the most expected damage.
  size_t action = 0;
};

// For an unfinished position of a board game, as is the function below.
ChessView ViewAsChess(const Position& position, EngineLimits limits);

// True for a move that can be undone, and so matters for repetition.
bool IsReversible(const Position& position, size_t action);

}  // namespace alea
