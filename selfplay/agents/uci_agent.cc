#include "alea/selfplay/agents/uci_agent.h"

#include <algorithm>

#include <fmt/format.h>

#include "alea/core/game/board_view.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/engine_command.h"
#include "alea/selfplay/agents/engine_log.h"
#include "alea/selfplay/agents/uci_engine.h"

namespace alea {
namespace {

constexpr int kDefaultNodes = 10'000;
// An engine that fails this often in one game sits out the rest of it.
constexpr int kFaultsPerGame = 3;
// Later faults are only counted.
constexpr int kWarningsPerKind = 5;
constexpr const char* kChess960Option = "uci_chess960";
constexpr const char* kLimitStrengthOption = "uci_limitstrength";
constexpr const char* kVariantOption = "uci_variant";

// What the agents of one spec share.
struct EngineSetup {
  EngineConfig config;
  const EngineView* board = nullptr;
  EngineView::Limits limits;
  AgentSpec fallback;
  std::function<void(std::string_view)> warn;
  EngineLog log;
};

class UciAgent final : public Agent {
 public:
  explicit UciAgent(std::shared_ptr<EngineSetup> setup)
      : setup_(std::move(setup)), fallback_(setup_->fallback) {}

  void NewGame() override {
    fallback_.NewGame();
    in_game_ = false;
    faults_ = 0;
    after_own_move_.reset();
  }

  bool Decide(const Turn& turn, Decision& decision) override {
    const EngineView::Shown view = setup_->board->Show(turn.position, setup_->limits);
    const std::unique_ptr<Position> previous = std::move(after_own_move_);
    std::optional<size_t> action;
    if (view.kind == EngineView::Kind::kKingAttack) {
      Log(EngineEvent::kKingAttack);
      action = view.action;
    } else if (view.kind != EngineView::Kind::kPlayable) {
      Log(view.kind == EngineView::Kind::kMated ? EngineEvent::kMated : EngineEvent::kUnfit);
    } else if (faults_ < kFaultsPerGame) {
      Follow(previous.get(), turn.position, view.fen);
      action = AskEngine(turn);
    } else {
      Log(EngineEvent::kSatOut);
    }
    if (action) {
      decision.Clear();
      decision.action = *action;
    } else {
      fallback_.Decide(turn, decision);
    }
    return true;
  }

 private:
  int64_t Log(EngineEvent event) { return ++setup_->log.counts[static_cast<size_t>(event)]; }

  // Sets `line_` to `now`. Where a reversible reply led there from `previous`, it is appended, so
  // that the engine can see repetitions coming.
  void Follow(const Position* previous, const Position& now, const std::string& fen) {
    const std::string text = now.Text();
    for (size_t reply = 0; previous != nullptr && reply < previous->Actions().size(); ++reply) {
      if (!setup_->board->IsReversible(*previous, reply)) continue;
      const std::unique_ptr<Position> next = previous->Clone();
      next->Apply(reply, Outcome::None());
      if (next->Text() == text) return Append(previous->ActionText(reply));
    }
    line_ = "fen " + fen;
  }

  void Append(const std::string& move) {
    line_ += (line_.find(" moves ") == std::string::npos ? " moves " : " ") + move;
  }

  std::optional<size_t> AskEngine(const Turn& turn) {
    const std::optional<std::string> move =
        Prepare(turn.stop) ? engine_->BestMove(line_, turn.stop) : std::nullopt;
    if (!move) {
      const bool crashed = !engine_ || engine_->ended();
      engine_.reset();
      if (turn.stop.stop_requested()) return std::nullopt;
      ++faults_;
      Report(crashed ? EngineEvent::kCrash : EngineEvent::kHang, crashed ? "crashed" : "hung");
      return std::nullopt;
    }
    const std::optional<size_t> action = turn.position.FindAction(*move);
    if (!action) {
      Report(EngineEvent::kIllegal, "chose the illegal move " + Quoted(*move));
      return std::nullopt;
    }
    Log(EngineEvent::kMoved);
    if (setup_->board->IsReversible(turn.position, *action)) {
      Append(turn.position.ActionText(*action));
      after_own_move_ = turn.position.Clone();
      after_own_move_->Apply(*action, Outcome::None());
    }
    return action;
  }

  bool Prepare(const std::stop_token& stop) {
    if (!engine_) {
      in_game_ = false;
      try {
        if (!engine_.emplace(setup_->config).Greet(stop)) return false;
      } catch (const Error&) {
        engine_.reset();
        return false;  // It ran when the spec was read, so this counts as a crash.
      }
    }
    return std::exchange(in_game_, true) || engine_->NewGame(stop);
  }

  void Report(EngineEvent event, std::string_view what) {
    if (Log(event) > kWarningsPerKind || !setup_->warn) return;
    setup_->warn(fmt::format("warning: {} {} at \"position {}\"; {} moves for it",
                             Quoted(setup_->config.command[0]), what, line_, setup_->log.fallback));
  }

  std::shared_ptr<EngineSetup> setup_;
  SoloAgent fallback_;
  std::optional<UciEngine> engine_;
  bool in_game_ = false;
  int faults_ = 0;
  // What follows "position".
  std::string line_;
  // Set if the engine made the last move of this side, and it was reversible.
  std::unique_ptr<Position> after_own_move_;
};

// An option's name may hold dots, which `keys` takes for further levels.
void ReadEngineOptions(Settings& keys, const std::string& key, EngineConfig& config) {
  for (const std::string& part : keys.Children(key)) {
    const std::string child = fmt::format("{}.{}", key, part);
    if (keys.Has(child)) config.options[child.substr(child.find('.') + 1)] = keys.Text(child, "");
    ReadEngineOptions(keys, child, config);
  }
}

// All but the command, which depends on the file system.
EngineConfig ReadConfig(Settings& keys) {
  EngineConfig config;
  const int64_t nodes = keys.Int("nodes", 0, 1, int64_t{1} << 40);
  const int64_t depth = keys.Int("depth", 0, 1, 200);
  const int64_t milliseconds = keys.Int("ms", 0, 1, 1'000'000'000);
  if (nodes > 0 || depth + milliseconds == 0) {
    config.limits += fmt::format(" nodes {}", nodes > 0 ? nodes : kDefaultNodes);
  }
  if (depth > 0) config.limits += fmt::format(" depth {}", depth);
  if (milliseconds > 0) config.limits += fmt::format(" movetime {}", milliseconds);
  config.limits.erase(0, 1);
  config.seconds = keys.Real("timeout", 30, 0.01, 1e6) + static_cast<double>(milliseconds) / 1000;
  ReadEngineOptions(keys, "option", config);
  return config;
}

// Returns the engine's options.
std::vector<UciOption> TryEngine(EngineConfig config) {
  config.limits = "movetime 10";
  UciEngine engine(config);
  const auto refuse = [&](std::string_view problem) {
    const std::string& remark = engine.last_remark();
    throw InputError("{} {}{}", Quoted(config.command[0]), problem,
                     remark.empty() ? "" : " It last said " + Quoted(remark));
  };
  if (!engine.Greet({}) || !engine.NewGame({})) {
    refuse(engine.ended() ? "ended before it was ready; is it a UCI engine?"
                          : "does not answer; is it a UCI engine?");
  }
  // Some open the files that their options name only when they search.
  if (!config.options.empty() && !engine.BestMove("startpos", {}) && engine.ended()) {
    refuse("ended at its first search; are its options right?");
  }
  return engine.options();
}

void ChooseVariant(std::span<const UciOption> declared, const Variant& variant,
                   EngineSetup& setup) {
  const std::string name = setup.board->VariantName();
  if (name == "chess") return;
  const UciOption* option = FindUciOption(declared, kVariantOption);
  if (option != nullptr && std::ranges::count(option->choices, name) > 0) {
    setup.config.options[kVariantOption] = name;
    return;
  }
  // Alea as an engine can be given any rules, on its command line or as its option Game.
  if (FindUciOption(declared, "game") != nullptr) return;
  throw InputError(
      "{} does not list {} as a UCI_Variant; name the one that it should play with "
      "option.UCI_Variant, and any file that defines it with option.VariantPath",
      Quoted(setup.config.command[0]), Quoted(name.empty() ? variant.rules().name : name));
}

// Adds the options that follow from the game, or from the user's other options.
void CompleteOptions(std::span<const UciOption> declared, const Variant& variant,
                     EngineSetup& setup) {
  std::map<std::string, std::string>& options = setup.config.options;
  // Without it, an engine ignores the rating and plays at full strength.
  if (options.contains("uci_elo") && FindUciOption(declared, kLimitStrengthOption) != nullptr) {
    options.emplace(kLimitStrengthOption, "true");
  }
  if (!options.contains(kVariantOption)) ChooseVariant(declared, variant, setup);
  if (FindUciOption(declared, kChess960Option) == nullptr) return;
  setup.limits.chess960 = setup.board->NeedsChess960();
  const std::string needed = setup.limits.chess960 ? "true" : "false";
  if (Lower(options.emplace(kChess960Option, needed).first->second) != needed) {
    throw InputError("option.UCI_Chess960 follows from the game, and is {} in {}; leave it out",
                     needed, Quoted(variant.rules().name));
  }
}

struct UciOptions final : AgentOptions {
  AgentSpec Make(const Variant& variant, const AgentContext& context) const override {
    const auto setup = std::make_shared<EngineSetup>();
    setup->board = variant.As<EngineView>();
    if (setup->board == nullptr) {
      throw InputError("a uci agent plays only on the chess board and its variants, not {}",
                       variant.rules().setup);
    }
    setup->config = config;
    setup->config.command = ParseEngineCommand(command);
    setup->limits.any_army = any_army;
    setup->log.fallback = fallback.Text();
    setup->fallback = MakeAgent(fallback, variant, context);
    setup->warn = context.warn;
    CompleteOptions(TryEngine(setup->config), variant, *setup);
    return {.make = [setup](LeafQueue*) { return std::make_unique<UciAgent>(setup); },
            .engine_log = {setup, &setup->log}};
  }

  std::string command;
  EngineConfig config;
  bool any_army = false;
  AgentConfig fallback;
};

}  // namespace

std::shared_ptr<const AgentOptions> ReadUci(Settings& keys) {
  const auto options = std::make_shared<UciOptions>();
  options->command = keys.Text("cmd", "");
  options->config = ReadConfig(keys);
  options->any_army = keys.Bool("any_army", false);
  std::string fallback = keys.Text("fallback", "minimax:depth=2,eval=material");
  std::ranges::replace(fallback, ';', ',');
  options->fallback = AgentConfig::Parse(fallback);
  return options;
}

}  // namespace alea
