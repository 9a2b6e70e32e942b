#include "alea/selfplay/review/review.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <utility>

#include "alea/core/game/board_view.h"
#include "alea/core/util/error.h"
#include "alea/core/util/parallel.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/analysis.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/pgn_import.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

std::string SignedPoints(double points) {
  return std::abs(points) < 0.0005 ? "" : fmt::format("{:+.1f}%", 100 * points);
}

// As chess writers mark a move.
const char* MarkOf(double mistake) {
  return mistake >= 0.15 ? "??" : mistake >= 0.07 ? "?" : mistake >= 0.03 ? "?!" : "";
}

struct Reviewed {
  const v1::Game& game;
  std::vector<PlyReview> plies;
  std::array<Account, 2> accounts;
};

// For each ply, as in "12... Nxe5", so that a reader finds it in their PGN. Empty for another game.
std::vector<std::string> WrittenMoves(const Variant& variant, const v1::Game& game) {
  std::vector<std::string> moves(game.actions_size());
  const auto* board = variant.As<BoardView>();
  if (board == nullptr) return moves;
  Replay(variant, game, [&](const Position& position, int ply, Step step) {
    const BoardView::Move move = board->MoveOf(position, step);
    const bool is_white = position.ToAct() == Player::kWhite;
    if (!move.san.empty())
      moves[ply] = fmt::format("{}{} {}", move.number, is_white ? "." : "...", move.san);
  });
  return moves;
}

void PrintReview(const Reviewed& review, const std::vector<std::string>& moves) {
  std::vector<std::vector<std::string>> rows = {
      {"ply", "side", "move", "played", "better", "White's chance", "mistake", "mover's luck"}};
  for (const PlyReview& ply : review.plies) {
    const std::string mistake = SignedPoints(-ply.mistake);
    rows.push_back({std::to_string(rows.size()), std::string(Name(ply.mover)),
                    moves[rows.size() - 1], ply.step + MarkOf(ply.mistake),
                    mistake.empty() ? "" : ply.best, Percent(ply.white_chance), mistake,
                    SignedPoints(ValueFor(ply.mover, static_cast<float>(ply.white_luck)))});
  }
  WriteOutput(FormatTable(rows, "rllllr"));
  if (std::ranges::any_of(review.plies, &PlyReview::starts_battle)) {
    PrintText(
        "\nEach chance is that of winning battles, and not of clearing the dungeon. This is the "
        "account of the last battle.\n");
  }
  const auto& [white, black] = review.accounts;
  const bool is_over = ResultOf(review.game) != Result::kUnfinished;
  PrintText(
      "\n{}",
      FormatTable(
          {{"", "White", "Black"},
           {"chance at the start", Percent(white.start), Percent(black.start)},
           {"own mistakes", SignedPoints(-white.mistakes), SignedPoints(-black.mistakes)},
           {"the opponent's mistakes", SignedPoints(white.gifts), SignedPoints(black.gifts)},
           {"luck", SignedPoints(white.luck), SignedPoints(black.luck)},
           {"unexplained", SignedPoints(white.unexplained), SignedPoints(black.unexplained)},
           {is_over ? "result" : "chance at the end", Percent(white.end), Percent(black.end)}}));
}

Json ReviewJson(const Reviewed& review) {
  Json json = {{"index", review.game.index()}, {"result", ResultJson(ResultOf(review.game))}};
  for (const Player player : {Player::kWhite, Player::kBlack}) {
    const Account& account = review.accounts[Index(player)];
    const v1::Player& who = player == Player::kWhite ? review.game.white() : review.game.black();
    json[Name(player)] = {{"player", who.agent()},
                          {"start", Rounded(account.start)},
                          {"mistakes", Rounded(account.mistakes)},
                          {"opponent_mistakes", Rounded(account.gifts)},
                          {"luck", Rounded(account.luck)},
                          {"unexplained", Rounded(account.unexplained)},
                          {"end", Rounded(account.end)}};
  }
  for (const PlyReview& ply : review.plies) {
    json["plies"].push_back({{"mover", Name(ply.mover)},
                             {"step", ply.step},
                             {"best", ply.best},
                             {"starts_battle", ply.starts_battle},
                             {"white_winning_chance", Rounded(ply.white_chance)},
                             {"mistake", Rounded(ply.mistake)},
                             {"white_luck", Rounded(ply.white_luck)}});
  }
  return json;
}

class ReviewCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("PATH", path_, "A PGN file, a record file, or a folder of records").Required();
    flags.Add("--index I", index_, "The game with this index, from 0; the default is the first")
        .Range(0, 1e18);
    flags.Add("--agent AGENT", agent_, "The search that judges");
    common_.Declare(flags);
  }

  int Run() override {
    const auto [variant, game] = ReadGame();
    if (game.actions().empty()) throw InputError("game {} has no moves to review", game.index());
    const AgentSpec agent = LoadAgent(agent_, *variant);
    const Reviewed review = Review(*variant, game, agent);
    if (common_.json) {
      Json json = ReviewJson(review);
      json["game"] = variant->rules().name;
      json["evaluator"] = agent.evaluator;
      PrintJson(json);
      return kExitOk;
    }
    const auto name = [](const v1::Player& player, const char* side) {
      return player.agent().empty() ? side : Printable(player.agent());
    };
    PrintText("The game with --index {}, of {}: {} against {}, judged by {}\n\n", game.index(),
              Printable(variant->rules().name), name(game.white(), "White"),
              name(game.black(), "Black"), Printable(agent.Title()));
    PrintReview(review, WrittenMoves(*variant, game));
    return kExitOk;
  }

 private:
  ImportedGame ReadGame() const {
    if (!common_.game && !common_.overrides.empty()) throw InputError("--set needs --game here");
    const std::filesystem::path path = path_;
    const bool is_pgn = Lower(path.extension().string()) != kRecordExtension &&
                        !std::filesystem::is_directory(path);
    if (std::optional<ImportedGame> game = is_pgn ? FindInPgn() : FindInRecords()) return *game;
    throw InputError("{} holds no game{}", Quoted(path_),
                     index_ ? fmt::format(" with the index {}", *index_) : "");
  }

  std::optional<ImportedGame> FindInPgn() const {
    chess::PgnPlayer player(common_.game ? common_.LoadGame() : nullptr);
    chess::PgnReader reader(path_);
    for (int64_t index = 0; const std::optional<chess::PgnGame> game = reader.Next(); ++index) {
      if (index == index_.value_or(0)) return ImportPgn(player, *game, reader.path(), index);
    }
    return std::nullopt;
  }

  std::optional<ImportedGame> FindInRecords() const {
    if (common_.game) throw InputError("--game is for PGN; records hold their own rules");
    GameReader reader(FindRecordFiles({path_}));
    const v1::Game* game = reader.Next();
    while (game != nullptr && index_ && std::cmp_not_equal(game->index(), *index_)) {
      game = reader.Next();
    }
    for (const Damage& damage : reader.damage()) Note("warning: " + damage.Describe());
    if (game == nullptr) return std::nullopt;
    return ImportedGame{reader.variant(), *game};
  }

  Reviewed Review(const Variant& variant, const v1::Game& game, const AgentSpec& agent) const {
    Reviewed review = {game, std::vector<PlyReview>(game.actions_size())};
    // Each thread replays the game, since a long one's positions would not fit in memory.
    ForEachShare(review.plies.size(), common_.threads, [&](size_t first, size_t last) {
      Appraiser appraiser(agent, common_.seed, {});
      Replay(variant, game, [&](const Position& position, size_t ply, Step step) {
        if (ply >= first && ply < last) review.plies[ply] = ReviewPly(appraiser, position, step);
      });
    });
    double white_points = WhitePointsOf(game);
    if (const std::unique_ptr<Position> end = Replay(variant, game);
        ResultOf(game) == Result::kUnfinished && !end->Judge().IsOver()) {
      white_points = WinningChance(Appraiser(agent, common_.seed, {}).Search(*end).white_value);
    }
    for (const Player player : {Player::kWhite, Player::kBlack}) {
      review.accounts[Index(player)] = AccountOf(player, review.plies, white_points);
    }
    return review;
  }

  CommonFlags common_;
  std::string path_;
  std::optional<int64_t> index_;
  std::string agent_ = "best:nodes=10000";
};

const bool review_registered = Register<ReviewCommand>(
    "review", "Divides each player's result in a game into mistakes and luck, move by move",
    "  alea review game.pgn\n"
    "  alea review runs/games --index 3 --agent best:ms=100");

}  // namespace
}  // namespace alea::cli
