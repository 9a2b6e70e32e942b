#include "alea/tests/fuzz/targets.h"

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "alea/core/check/conformance.h"
#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/chess/san.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/search/search_config.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/records/block.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/pgn_export.h"
#include "alea/selfplay/records/pgn_import.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/tests/support/helpers.h"
#include "alea/training/nets/resnet.h"
#include "alea/training/targets/targets.h"

namespace alea::test {
namespace {

constexpr std::array<std::string_view, 7> kBoardGames = {
    "chess",        "chess960+riisfeldt", "transcendental+wounds", "d-chess+xd6h",
    "shecs+wounds", "shecs+riisfeldt",    "double-chess960+xd6h"};
constexpr std::array<std::string_view, 7> kGeneralGames = {
    "capablanca+wounds", "dice-chess", "three-check+riisfeldt", "horde", "racing-kings",
    "antichess+xd6h",    "shatranj"};
constexpr std::array<std::string_view, 5> kDungeonGames = {"pawngeon-room", "pawngeon-room+wounds",
                                                           "pawngeon-room+riisfeldt",
                                                           "pawngeon+xd6h", "pawngeon"};

// False if `work` refused its input.
bool Accepts(const auto& work) {
  try {
    work();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::string_view TakeLine(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
  return line;
}

// The first line is a digit that picks a game.
std::string_view TakeGame(std::span<const std::string_view> games, std::string_view& bytes) {
  const std::string_view line = TakeLine(bytes);
  return games[line.empty() ? 0 : static_cast<uint8_t>(line[0] - '0') % games.size()];
}

const Variant& Compiled(std::string_view game) {
  static std::map<std::string_view, std::shared_ptr<const Variant>> variants;
  std::shared_ptr<const Variant>& variant = variants[game];
  if (!variant) variant = LoadVariant(game);
  return *variant;
}

std::string AsFile(std::string_view bytes) {
  static const TempFolder folder;
  return folder.Write("input", bytes);
}

// What was accepted must be fit to draw, search and play on from.
void Exercise(const Variant& variant, Position& position) {
  static_cast<void>(position.Draw(true));
  const std::unique_ptr<Agent> agent =
      variant.MakeAgent({.algorithm = MctsOptions{},
                         .budget = {.nodes = 2},
                         .heuristic = std::string(variant.Heuristics().front())});
  Rng rng(1);
  Decision decision;
  OutcomeList outcomes;
  for (int ply = 0; ply < 2 && !position.Judge().IsOver(); ++ply) {
    agent->Decide({position, rng, {}}, decision);
    position.Outcomes(decision.action, outcomes);
    position.Apply(decision.action, outcomes[outcomes.Roll(rng)].outcome);
    CheckPosition(variant, position);
  }
}

// A game's digit, a position, and steps to play from it: a line each.
template <const auto& kGames>
void FuzzPosition(std::string_view bytes) {
  const Variant& variant = Compiled(TakeGame(kGames, bytes));
  std::unique_ptr<Position> position;
  if (!Accepts([&] { position = variant.Parse(TakeLine(bytes)); })) return;
  CheckPosition(variant, *position);
  Accepts([&] { PlaySteps(*position, bytes); });
  Exercise(variant, *position);
}

// As above, with moves in SAN.
void FuzzSan(std::string_view bytes) {
  const Variant& variant = Compiled(TakeGame(kBoardGames, bytes));
  std::unique_ptr<Position> parsed;
  if (!Accepts([&] { parsed = variant.Parse(TakeLine(bytes)); })) return;
  auto& position = dynamic_cast<GamePosition<chess::ChessGame>&>(*parsed);
  OutcomeList outcomes;
  for (const std::string_view word : Words(bytes)) {
    const auto move = chess::ParseSan(position.state(), position.actions(), word);
    if (!move) continue;
    const std::string san = chess::FormatSan(position.state(), position.actions(), *move);
    if (chess::ParseSan(position.state(), position.actions(), san) != move) {
      throw Error("{} does not read back in {}", san, position.Text());
    }
    const size_t action = position.IndexOf(*move).value();
    position.Outcomes(action, outcomes);
    position.Apply(action, outcomes.back().outcome);
  }
}

// Calls `visit` with each game that imports.
void ForEachImport(std::string_view pgn, const auto& visit) {
  static chess::PgnPlayer player;
  chess::PgnReader reader(AsFile(pgn));
  std::optional<chess::PgnGame> game;
  while (Accepts([&] { game = reader.Next(); }) && game) {
    ImportedGame imported;
    if (Accepts([&] { imported = ImportPgn(player, *game, reader.path(), 0); })) visit(imported);
  }
}

void FuzzPgn(std::string_view bytes) {
  std::vector<ImportedGame> games;
  ForEachImport(bytes, [&](const ImportedGame& game) { games.push_back(game); });
  static PgnExporter exporter;
  for (const ImportedGame& game : games) {
    const std::string pgn = exporter.Export(*game.variant, game.record);
    int same = 0;
    ForEachImport(pgn, [&](const ImportedGame& again) {
      same += std::ranges::equal(again.record.actions(), game.record.actions()) ? 1 : 0;
    });
    if (same != 1) throw Error("this export does not import again:\n{}", pgn);
  }
}

void FuzzAgent(std::string_view bytes) {
  // A spec can name files and programs. Without a slash it stays in the working folder, and a `uci`
  // agent reads all of its keys, but refuses the dungeon before it starts an engine.
  if (bytes.find('/') != std::string_view::npos) return;
  const Variant& variant = Compiled(KindOf(bytes) == "uci" ? "pawngeon-room" : "riisfeldt");
  AgentSpec spec;
  if (!Accepts([&] { spec = ParseAgent(bytes, variant); })) return;
  // The budget may be years, so the search is stopped before it starts.
  const std::stop_source stop;
  stop.request_stop();
  const std::unique_ptr<Position> position = StartOf(variant, 1, 0);
  Rng rng(1);
  Decision decision;
  SoloAgent(spec).Decide({*position, rng, stop.get_token()}, decision);
  if (decision.action >= position->Actions().size()) throw Error("the action is not legal");
}

void ExerciseRules(std::string_view toml, const std::vector<std::string>& overrides) {
  std::shared_ptr<const Variant> variant;
  std::unique_ptr<Position> position;
  if (!Accepts([&] { variant = LoadStoredVariant(toml, "the input", overrides); })) return;
  CheckVariant(*variant, 0, 1);
  // Stored rules have no book to start from.
  if (variant->rules().setup == "book") return;
  position = StartOf(*variant, toml.size(), 0);
  CheckPosition(*variant, *position);
  Exercise(*variant, *position);
}

void FuzzRules(std::string_view bytes) { ExerciseRules(bytes, {}); }

// The moves of a new piece.
void FuzzBetza(std::string_view bytes) {
  ExerciseRules(
      "board.start = 'xk3x/pppppp/6/2x3/3X2/PPPPPP/X3KX w - - 0 1'\npieces.odd.letter = 'x'",
      {"setup.name=standard", "combat.name=certain", "pieces.odd.moves=" + std::string(bytes)});
}

// A file of Fairy-Stockfish's, with a section "game".
void FuzzIni(std::string_view bytes) {
  static const TempFolder folder;
  std::shared_ptr<const Variant> variant;
  if (!Accepts([&] { variant = LoadVariant(folder.Write("input.ini", bytes) + ":game"); })) return;
  if (LoadStoredVariant(variant->rules().toml, "the copy")->rules().toml != variant->rules().toml) {
    throw Error("these rules do not read back:\n{}", variant->rules().toml);
  }
  ExerciseRules(variant->rules().toml, {});
}

// A game's digit, then the dungeon's content.
void FuzzContent(std::string_view bytes) {
  const RuleSet& rules = Compiled(TakeGame(kDungeonGames, bytes)).rules();
  ExerciseRules(bytes, {"setup.name=" + rules.setup, "combat.name=" + rules.combat});
}

// A record file or, since a fuzzer cannot guess checksums, the message of one block.
void FuzzRecord(std::string_view bytes) {
  v1::GameBatch batch;
  const bool is_message = !bytes.starts_with(kBlockMagic) && batch.ParseFromString(bytes);
  GameReader reader({AsFile(is_message ? EncodeBlock(batch) : std::string(bytes))});
  Accepts([&] {
    while (const v1::Game* game = reader.Next()) {
      static_cast<void>(SamplesOf(*reader.variant(), *game, 0.5));
      PgnExporter().Export(*reader.variant(), *game);
    }
  });
  for (const Damage& damage : reader.damage()) static_cast<void>(damage.Describe());
}

void FuzzModel(std::string_view bytes) {
  Model model;
  if (!Accepts([&] { model = Model::Parse(bytes, "the input"); })) return;
  if (Model::Parse(model.Serialize(), "the copy").weights != model.weights) {
    throw Error("the model does not read back");
  }
  Accepts([&] { resnet::Shape::Of(model); });
  Accepts([&] {
    const SparseNet net(model);
    LeafBatch leaves;
    leaves.Add(std::array<uint16_t, 3>{0, 1, 1}, std::array<PolicyKey, 2>{{{0, 0}, {1, 0}}});
    Predictions predictions;
    if (net.Accepts(leaves)) net.Evaluate(leaves, predictions);
    net.CheckFits(Compiled("chess"), false);
  });
}

constexpr std::array kTargets = {FuzzTarget{"board", FuzzPosition<kBoardGames>},
                                 FuzzTarget{"dungeon", FuzzPosition<kDungeonGames>},
                                 FuzzTarget{"general", FuzzPosition<kGeneralGames>},
                                 FuzzTarget{"betza", FuzzBetza},
                                 FuzzTarget{"ini", FuzzIni},
                                 FuzzTarget{"san", FuzzSan},
                                 FuzzTarget{"pgn", FuzzPgn},
                                 FuzzTarget{"agent", FuzzAgent},
                                 FuzzTarget{"rules", FuzzRules},
                                 FuzzTarget{"content", FuzzContent},
                                 FuzzTarget{"record", FuzzRecord},
                                 FuzzTarget{"model", FuzzModel},
                                 FuzzTarget{"json", FuzzJson}};

}  // namespace

std::span<const FuzzTarget> FuzzTargets() { return kTargets; }

}  // namespace alea::test
