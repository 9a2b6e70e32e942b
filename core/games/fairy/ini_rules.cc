#include "alea/core/games/fairy/ini_rules.h"

#include <algorithm>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/games/chess/pgn_play.h"
#include "alea/core/games/fairy/fen.h"
#include "alea/core/games/fairy/ini_keys.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/text_file.h"

namespace alea::fairy {
namespace {

using Names = std::vector<std::string>;

bool Lists(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

class Translator {
 public:
  explicit Translator(const IniSection& section) : keys_(section) {
    rules_.Set("name", {.text = section.name(), .origin = section.origin()});
    rules_.Set("board.uci_variant", {.text = section.name(), .origin = section.origin()});
  }

  Settings Translate() {
    board_ = {keys_.File("maxFile", 7) + 1, keys_.Int("maxRank", 8, 1, kMaxRanks)};
    const Setting* start = keys_.Find("startFen");
    start_ = start != nullptr ? start->text : chess::kUsualStart;
    ReadPawns();
    ReadCastling();
    ReadEndings();
    ReadExtinction();
    ReadFlag();
    ReadPieces();
    Put("moves.must_capture", keys_.Bool("mustCapture", false), "mustCapture");
    Put("moves.may_check", keys_.Bool("checking", true), "checking");
    const bool when_stuck = keys_.Bool("passOnStalemate", false);
    Put("moves.pass", when_stuck ? "when-stuck" : "never", "passOnStalemate");
    if (keys_.Bool("pass", false) && !when_stuck) Put("moves.pass", "always", "pass");
    const bool counts_checks = keys_.Bool("checkCounting", false);
    // It only allows that way of castling, which Alea always does.
    keys_.Bool("chess960", false);
    // A rule that Alea lacks explains a start that it cannot read.
    keys_.RejectUnread();
    ReadStart(counts_checks);
    return std::move(rules_);
  }

 private:
  void Put(const std::string& key, const auto& value, std::string_view from) {
    rules_.Set(key, {.text = fmt::format("{}", value), .origin = keys_.OriginOf(from)});
  }
  void PutNames(const std::string& key, const Names& names, std::string_view from) {
    Put(key, fmt::to_string(fmt::join(names, " ")), from);
  }
  void PutRegion(const std::string& key, const std::string& from, std::string_view usual) {
    Put(key, keys_.Region(from, usual, board_), from);
  }

  void ReadStart(bool counts_checks) {
    std::vector<std::string_view> fields = Words(start_);
    if (fields.empty()) keys_.Fail("startFen", "is empty");
    // Empty hands say nothing.
    for (const std::string_view hands : {"[]", "[-]"}) {
      if (fields[0].ends_with(hands)) fields[0].remove_suffix(hands.size());
    }
    try {
      if (BoardOf(fields[0]) != board_)
        throw InputError("is not of {} files and {} ranks, as maxFile and maxRank say",
                         board_.files, board_.ranks);
    } catch (const InputError& error) {
      keys_.Fail("startFen", error.what());
    }
    for (const char letter : Lower(fields[0])) {
      if (letter < 'a' || letter > 'z' ||
          std::ranges::count(keys_.pieces(), letter, &IniKeys::Piece::letter) > 0)
        continue;
      keys_.Fail(
          "startFen",
          fmt::format("has '{}', which is the letter of no piece; give one that letter", letter));
    }
    int checks = counts_checks ? 1 : 0;
    std::erase_if(fields, [&](std::string_view field) {
      if (field.find('+') == field.npos || !counts_checks) return field.find('+') != field.npos;
      for (const std::string_view part : Split(field, '+'))
        checks = std::max(checks, ParseNumber<int>(part).value_or(0));
      return false;
    });
    if (!castles_ && fields.size() > 2 && !ParseNumber<int>(fields[2]) &&
        fields[2].find('+') == std::string_view::npos)
      fields[2] = "-";
    Put("goal.checks", checks, "startFen");
    Put("board.start", fmt::to_string(fmt::join(fields, " ")), "startFen");
  }

  void ReadPawns() {
    const bool steps_twice = keys_.Bool("doubleStep", true);
    for (const Player owner : kColours) {
      const std::string table = fmt::format("pawns.{}.", Name(owner));
      const bool white = owner == Player::kWhite;
      const std::string choices = keys_.KeyFor("promotionPieceTypes", owner);
      promotions_[Index(owner)] = keys_.PieceNames(choices, {"knight", "bishop", "rook", "queen"});
      if (Lists(promotions_[Index(owner)], "king"))
        keys_.Fail(choices, "has the royal king, of which a side has one; make it a commoner");
      PutNames(table + "promotions", promotions_[Index(owner)], choices);
      PutRegion(table + "promote_on", keys_.KeyFor("promotionRegion", owner), white ? "*8" : "*1");
      PutRegion(table + "double_step_from", keys_.KeyFor("doubleStepRegion", owner),
                white ? "*2" : "*7");
      if (!steps_twice) Put(table + "double_step_from", "", "doubleStep");
      // Fairy-Stockfish names the side that attacks.
      PutRegion(table + "en_passant_on", keys_.KeyFor("enPassantRegion", Opponent(owner)), "*");
    }
    Put("pawns.must_promote", keys_.Bool("mandatoryPawnPromotion", true), "mandatoryPawnPromotion");
  }

  void ReadCastling() {
    castles_ = keys_.Bool("castling", true);
    PutNames("castling.king", keys_.PieceNames("castlingKingPiece", {"king"}), "castlingKingPiece");
    PutNames("castling.partners", keys_.PieceNames("castlingRookPieces", {"rook"}),
             "castlingRookPieces");
    const auto put_file = [&](const char* key, const char* from, int usual) {
      Put(key, static_cast<char>('a' + std::min(keys_.File(from, usual), board_.files - 1)), from);
    };
    put_file("castling.short_file", "castlingKingsideFile", 6);
    put_file("castling.long_file", "castlingQueensideFile", 2);
  }

  std::string ValueOf(const char* key, const char* usual) {
    const Setting* given = keys_.Find(key);
    std::string value = given != nullptr ? Lower(given->text) : usual;
    if (value != "win" && value != "loss" && value != "draw" && value != usual) {
      keys_.Fail(key, fmt::format("must be win, loss or draw, not {}", Quoted(value)));
    }
    return value;
  }

  void ReadEndings() {
    Put("goal.mate", ValueOf("checkmateValue", "loss"), "checkmateValue");
    Put("goal.stalemate", ValueOf("stalemateValue", "draw"), "stalemateValue");
    Put("goal.clock_plies", 2 * keys_.Int("nMoveRule", 50, 0, 5000), "nMoveRule");
    Put("goal.repetitions", keys_.Int("nFoldRule", 3, 0, 100), "nFoldRule");
    std::string repetition = ValueOf("nFoldValue", "draw");
    if (keys_.Bool("nFoldValueAbsolute", false) && repetition != "draw")
      repetition = repetition == "win" ? "white" : "black";
    Put("goal.repetition", repetition, "nFoldValue");
  }

  void ReadExtinction() {
    const std::string value = ValueOf("extinctionValue", "none");
    const Setting* types = keys_.Find("extinctionPieceTypes");
    const Names names = keys_.PieceNames("extinctionPieceTypes", {});
    const int left = keys_.Int("extinctionPieceCount", 0, 0, kMaxSquares);
    const int opponent_left = keys_.Int("extinctionOpponentPieceCount", 0, 0, kMaxSquares);
    const bool claim = keys_.Bool("extinctionClaim", false);
    if (keys_.Bool("extinctionPseudoRoyal", false))
      keys_.Fail("extinctionPseudoRoyal",
                 "is a key that Alea cannot honour; a side has one royal piece, or none");
    if (value == "none" || names.empty()) return;
    PutNames("goal.extinction.pieces", types->text == "*" ? Names{"all"} : names,
             "extinctionPieceTypes");
    Put("goal.extinction.result", value, "extinctionValue");
    Put("goal.extinction.left", left, "extinctionPieceCount");
    Put("goal.extinction.opponent_left", opponent_left, "extinctionOpponentPieceCount");
    Put("goal.extinction.answer", claim, "extinctionClaim");
  }

  void ReadFlag() {
    const Setting* piece = keys_.Find("flagPiece");
    const Names names = keys_.PieceNames("flagPiece", {});
    const int count = keys_.Int("flagPieceCount", 1, 1, kMaxSquares);
    const bool answer = keys_.Bool("flagMove", false);
    const ByColour<std::string> keys = {keys_.KeyFor("flagRegion", Player::kWhite),
                                        keys_.KeyFor("flagRegion", Player::kBlack)};
    const auto is_empty = [&](const std::string& key) {
      return keys_.Region(key, "", board_).empty();
    };
    if (std::ranges::count_if(keys, is_empty) == 2) return;
    for (const Player owner : kColours)
      PutRegion(fmt::format("goal.reach.{}.squares", Name(owner)), keys[Index(owner)], "");
    PutNames("goal.reach.piece", piece == nullptr || piece->text == "*" ? Names{"any"} : names,
             "flagPiece");
    Put("goal.reach.count", count, "flagPieceCount");
    Put("goal.reach.answer", answer, "flagMove");
  }

  bool CanOwn(Player owner, const IniKeys::Piece& piece) const {
    const std::string_view placement = Split(start_, ' ').front();
    return Lists(promotions_[Index(owner)], piece.name) ||
           placement.find(static_cast<char>(owner == Player::kWhite ? piece.letter - 'a' + 'A'
                                                                    : piece.letter)) !=
               placement.npos;
  }

  // Fairy-Stockfish lists the pieces that have a trait for each colour.
  bool HasTrait(const IniKeys::Piece& piece, const std::string& key, const Names& pawns) {
    ByColour<bool> has{};
    for (const Player owner : kColours)
      has[Index(owner)] = Lists(keys_.PieceNames(keys_.KeyFor(key, owner), pawns), piece.name);
    if (has[0] != has[1] && CanOwn(Player::kWhite, piece) && CanOwn(Player::kBlack, piece)) {
      keys_.Fail(keys_.KeyFor(key, Player::kWhite),
                 "gives one piece other rules for each colour, which Alea cannot honour");
    }
    return has[CanOwn(Player::kWhite, piece) ? 0 : 1];
  }

  // A rook has 1,276 there.
  void ReadWorths(const char* key) {
    const Setting* values = keys_.Find(key);
    for (const std::string_view word :
         Words(values != nullptr ? std::string_view(values->text) : "")) {
      const auto piece = std::ranges::find(keys_.pieces(), Lower(word)[0], &IniKeys::Piece::letter);
      const std::optional<int> value = ParseNumber<int>(word.substr(word.find(':') + 1));
      if (piece == keys_.pieces().end() || !value)
        keys_.Fail(key, fmt::format("has {}; write a piece's letter and its value, as in p:150",
                                    Quoted(word)));
      Put(fmt::format("pieces.{}.worth", piece->name),
          fmt::format("{:.1f}", std::clamp(*value * 5.0 / 1276, 0.1, 100.0)), key);
    }
  }

  void ReadPieces() {
    const Names pawns = keys_.PieceNames("pawnTypes", {"pawn"});
    for (const IniKeys::Piece& piece : keys_.pieces()) {
      const auto put = [&](const char* key, const auto& value) {
        rules_.Set(fmt::format("pieces.{}.{}", piece.name, key),
                   {.text = fmt::format("{}", value), .origin = piece.origin});
      };
      put("letter", piece.letter);
      put("moves", piece.moves);
      const bool is_pawn = piece.name == "pawn" || Lists(pawns, piece.name);
      put("pawn", is_pawn);
      for (const auto& [trait, key] : {std::pair("promotes", "promotionPawnTypes"),
                                       {"takes_en_passant", "enPassantTypes"},
                                       {"resets_clock", "nMoveRuleTypes"}}) {
        // The usual pawn has them all, whatever the lists say.
        const bool is_marked = key == std::string_view("enPassantTypes") &&
                               keys_.Find(key) == nullptr &&
                               piece.moves.find('e') != std::string::npos;
        const bool has = HasTrait(piece, key, pawns) || piece.name == "pawn" || is_marked;
        if (has != is_pawn) put(trait, has);
      }
    }
    ReadWorths("pieceValueEg");
    ReadWorths("pieceValueMg");
  }

  IniKeys keys_;
  Settings rules_;
  Board board_;
  std::string start_;
  bool castles_ = true;
  ByColour<Names> promotions_;
};

}  // namespace

Settings ParseIniRules(std::string_view text, const std::string& source, std::string_view section) {
  return Translator(IniSection(text, source, section)).Translate();
}

Settings ReadIniRules(const std::filesystem::path& file, std::string_view section) {
  return ParseIniRules(ReadTextFile(file, kMaxTomlBytes), file.string(), section);
}

}  // namespace alea::fairy
