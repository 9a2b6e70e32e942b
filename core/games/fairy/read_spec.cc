#include "alea/core/games/fairy/read_spec.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "alea/core/games/fairy/fen.h"
#include "alea/core/games/fairy/key_reader.h"
#include "alea/core/games/fairy/read_pieces.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

constexpr std::array<std::string_view, 5> kWorthNames = {"draw", "loss", "win", "white", "black"};
constexpr std::array<std::string_view, 3> kPassingNames = {"never", "always", "when-stuck"};
constexpr std::array<std::string_view, 2> kTurnNames = {"all", "one"};

class SpecReader {
 public:
  explicit SpecReader(Settings& settings) : settings_(settings), keys_(spec_, settings) {}

  Spec Read(const std::string& start, bool first_rank_pawns) {
    const std::string_view placement = Split(Trim(start), ' ').front();
    try {
      spec_.board = BoardOf(placement);
    } catch (const InputError& error) {
      settings_.Fail("board.start", error.what());
    }
    spec_.pieces = ReadPieces(placement, settings_);
    ReadPawns(first_rank_pawns);
    ReadCastling();
    ReadTurn();
    ReadEndings();
    ReadExtinction();
    ReadReach();
    spec_.must_capture = settings_.Bool("moves.must_capture", spec_.must_capture);
    spec_.may_check = settings_.Bool("moves.may_check", spec_.may_check);
    spec_.passing = settings_.ChoiceOf("moves.pass", spec_.passing, kPassingNames);
    return spec_;
  }

 private:
  // `TABLE.KEY` serves both colours, unless `TABLE.white.KEY` or `TABLE.black.KEY` is set.
  template <typename T>
  ByColour<T> ReadByColour(const char* table, const char* key, const std::string& usual,
                           T (KeyReader::*read)(const std::string&, std::string_view),
                           const auto& for_black) {
    const T both = (keys_.*read)(fmt::format("{}.{}", table, key), usual);
    ByColour<T> values = {both, for_black(both)};
    for (const Player owner : kColours) {
      const std::string own = fmt::format("{}.{}.{}", table, Name(owner), key);
      if (settings_.Has(own)) values[Index(owner)] = (keys_.*read)(own, "");
    }
    return values;
  }

  void ReadPawns(bool first_rank_pawns) {
    const auto flipped = [&](Set zone) { return spec_.board.Relative(Player::kBlack, zone); };
    const auto zones = [&](const char* key, const std::string& usual) {
      return ReadByColour("pawns", key, usual, &KeyReader::Zone, flipped);
    };
    const int ranks = spec_.board.ranks;
    const auto is_officer = [](const PieceSpec& piece) {
      return !piece.promotes && !piece.is_royal;
    };
    const auto promotions = ReadByColour("pawns", "promotions", keys_.NamesOf(is_officer),
                                         &KeyReader::TypeSet, std::identity());
    const auto promotion = zones("promote_on", std::to_string(ranks));
    const auto double_step = zones("double_step_from", ranks < 4          ? ""
                                                       : first_rank_pawns ? "1 2"
                                                                          : "2");
    const auto en_passant = zones("en_passant_on", first_rank_pawns && ranks >= 4 ? "3" : "any");
    for (const int owner : {0, 1}) {
      const Types known = promotions[owner] & ((Types{1} << spec_.types()) - 1);
      spec_.pawns[owner] = {known, promotion[owner], double_step[owner], en_passant[owner]};
      for (int type = 0; type < spec_.types(); ++type) {
        if (!HasType(known, type) || !spec_.pieces[type].is_royal) continue;
        const std::string own = fmt::format("pawns.{}.promotions", Name(kColours[owner]));
        settings_.Fail(
            settings_.Has(own) ? own : "pawns.promotions",
            fmt::format(
                "has the royal {}, of which a side has one at most; set pieces.{}.royal = false",
                spec_.pieces[type].name, spec_.pieces[type].name));
      }
    }
    spec_.must_promote = settings_.Bool("pawns.must_promote", spec_.must_promote);
  }

  void ReadCastling() {
    CastlingSpec& castling = spec_.castling;
    const int files = spec_.board.files;
    const auto is_king = [](const PieceSpec& piece) {
      return piece.is_royal || piece.name == "king";
    };
    castling.kings = keys_.TypeSet("castling.king", keys_.NamesOf(is_king));
    castling.partners = keys_.TypeSet("castling.partners", keys_.Find("rook") ? "rook" : "");
    castling.short_file = keys_.File("castling.short_file", std::max(files - 2, 0));
    castling.long_file = keys_.File("castling.long_file", std::min(files < 8 ? 1 : 2, files - 1));
  }

  void ReadTurn() {
    spec_.dice = static_cast<int>(settings_.Int("turn.dice", 0, 0, kMaxTurnDice));
    if (spec_.dice > 0) {
      spec_.one_move = settings_.Choice("turn.moves", 0, kTurnNames) == 1;
    } else if (settings_.Has("turn.moves")) {
      settings_.Fail("turn.moves", "needs turn.dice, such as 3");
    }
  }

  void ReadEndings() {
    Goals& goals = spec_.goals;
    goals.mate = settings_.ChoiceOf("goal.mate", goals.mate, kWorthNames);
    goals.clock_plies =
        static_cast<int>(settings_.Int("goal.clock_plies", goals.clock_plies, 0, 10'000));
    goals.clock = settings_.ChoiceOf("goal.clock", goals.clock, kWorthNames);
    goals.checks = static_cast<int>(settings_.Int("goal.checks", goals.checks, 0, kMaxChecks));
    goals.stalemate = settings_.ChoiceOf("goal.stalemate", goals.stalemate, kWorthNames);
    goals.repetitions =
        static_cast<int>(settings_.Int("goal.repetitions", goals.repetitions, 0, 100));
    if (goals.repetitions == 1)
      settings_.Fail("goal.repetitions", "must be 0, for no such rule, or from 2 up");
    goals.repetition = settings_.ChoiceOf("goal.repetition", goals.repetition, kWorthNames);
    if (spec_.dice > 0 && goals.repetition != Worth::kDraw) {
      settings_.Fail("goal.repetition",
                     "cannot go with turn.dice, under which nothing counts as a repetition");
    }
  }

  // True if the table has any key. It then needs the `first`.
  bool HasTable(const std::string& table, const std::string& first, bool has_first,
                const char* example) {
    if (settings_.Has(table))
      settings_.Fail(table, fmt::format("is a table; write {} = \"{}\"", first, example));
    const std::vector<std::string> keys = settings_.Children(table);
    if (has_first || keys.empty()) return has_first;
    settings_.Fail(fmt::format("{}.{}", table, keys.front()),
                   fmt::format("needs {}, such as \"{}\"", first, example));
  }

  int Pieces(const char* key, int usual, int least) {
    return static_cast<int>(settings_.Int(key, usual, least, kMaxSquares));
  }

  void ReadExtinction() {
    const std::string key = "goal.extinction.pieces";
    if (!HasTable("goal.extinction", key, settings_.Has(key), "all")) return;
    Goals::Extinction& goal = spec_.goals.extinction;
    goal.of_all = Settings(settings_).Words(key, "") == std::vector<std::string>{"all"};
    if (goal.of_all) {
      settings_.Words(key, "");
    } else {
      goal.types = keys_.TypeSet(key, "") & ((Types{1} << spec_.types()) - 1);
    }
    if (!goal.IsOn()) settings_.Fail(key, "is empty; name some pieces, or \"all\"");
    goal.left = Pieces("goal.extinction.left", goal.left, 0);
    goal.opponent_left = Pieces("goal.extinction.opponent_left", goal.opponent_left, 0);
    goal.allows_answer = settings_.Bool("goal.extinction.answer", goal.allows_answer);
    goal.worth = settings_.ChoiceOf("goal.extinction.result", goal.worth, kWorthNames);
  }

  void ReadReach() {
    const auto has = [&](const char* key) { return settings_.Has(key); };
    const bool has_zone =
        std::ranges::count_if(std::array{"goal.reach.squares", "goal.reach.white.squares",
                                         "goal.reach.black.squares"},
                              has) > 0;
    if (!HasTable("goal.reach", "goal.reach.squares", has_zone, "d4 e4 d5 e5")) return;
    Goals::Reach& goal = spec_.goals.reach;
    goal.types = keys_.TypeSet("goal.reach.piece", "any");
    goal.zones = ReadByColour("goal.reach", "squares", "", &KeyReader::Zone, std::identity());
    goal.count = Pieces("goal.reach.count", goal.count, 1);
    goal.allows_answer = settings_.Bool("goal.reach.answer", goal.allows_answer);
    if (!goal.IsOn())
      settings_.Fail("goal.reach.squares", "is empty; name some, such as \"d4 e4\"");
    if (goal.types == 0) settings_.Fail("goal.reach.piece", "is empty; name a piece, or \"any\"");
    int most = 0;
    for (int type = 0; type < spec_.types(); ++type) {
      if (HasType(goal.types, type)) most += spec_.pieces[type].is_royal ? 1 : kMaxSquares;
    }
    most = std::min(most, std::max(Count(goal.zones[0]), Count(goal.zones[1])));
    if (goal.count > most) {
      settings_.Fail(
          "goal.reach.count",
          fmt::format("can never be met; with these pieces and squares it can be {} at most",
                      most));
    }
  }

  Settings& settings_;
  Spec spec_;
  KeyReader keys_;
};

}  // namespace

Spec ReadSpec(const std::string& start, bool first_rank_pawns, Settings& settings) {
  return SpecReader(settings).Read(start, first_rank_pawns);
}

}  // namespace alea::fairy
