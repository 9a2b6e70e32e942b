#pragma once

// Games with their type erased: all that self-play, training and the service know of them.

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/dice/outcome.h"
#include "alea/core/dice/rng.h"
#include "alea/core/game/attack_table.h"
#include "alea/core/game/encoding.h"
#include "alea/core/game/verdict.h"

namespace alea {

class Agent;
struct SearchConfig;

// An action's number in records, and in this interface.
using ActionCode = uint32_t;

// A state, with as much of its past as the rules need. It must not outlive its `Variant`, and is
// for one thread at a time. Actions are named by their index in `Actions()`.
class Position {
 public:
  virtual ~Position() = default;

  virtual std::unique_ptr<Position> Clone() const = 0;

  virtual Player ToAct() const = 0;
  virtual Verdict Judge() const = 0;
  // As `Game::Hash`. Not to be stored.
  virtual uint64_t Hash() const = 0;
  // The legal actions, in a fixed order; none once the game is over. Valid until `Apply`.
  virtual std::span<const ActionCode> Actions() const = 0;
  virtual void Outcomes(size_t action, OutcomeList& outcomes) const = 0;
  virtual void Apply(size_t action, Outcome outcome) = 0;
  // Goes on from a draw by rule, as people do who claim none. False if nobody could act.
  virtual bool PlayOn() = 0;

  virtual std::string Text() const = 0;
  virtual std::string ActionText(size_t action) const = 0;
  // What follows an action's text in a list of played actions.
  virtual std::string OutcomeSuffix(Outcome outcome) const { return outcome.Suffix(); }
  // Nothing if `text` names no legal action.
  virtual std::optional<size_t> FindAction(std::string_view text) const = 0;
  virtual std::string Draw(bool colour) const = 0;

  // Adds this position to `batch`, with a key for each of `Actions()`.
  virtual void Encode(LeafBatch& batch) const = 0;
  virtual uint64_t Perft(int depth) const = 0;

  // A game may be a series of episodes. If the last `Apply` began one, this is the result of the
  // one before. Unless its net values whole runs, search predicts this and not the game's result.
  virtual Result EpisodeResult() const { return Result::kUnfinished; }
};

// The rules of a variant, with every default filled in.
struct RuleSet {
  // For people: "chess960+riisfeldt", or the name of a rule file.
  std::string name;
  std::string setup;
  std::string combat;
  // A rule file that needs no other. Records and models carry it.
  std::string toml;
};

// How many ways an action can go: one, up to `kNarrowOutcomes`, or more.
enum class Rolls : uint8_t { kNone, kNarrow, kWide };

// A game with its rules compiled. Immutable, and safe to share between threads.
class Variant {
 public:
  virtual ~Variant() = default;

  virtual std::unique_ptr<Position> Start(Rng& rng) const = 0;
  // Throws `InputError` for text that is malformed or impossible under these rules.
  virtual std::unique_ptr<Position> Parse(std::string_view text) const = 0;
  virtual const Encoding& encoding() const = 0;
  // Empty for a game without attacks.
  virtual std::vector<AttackTable> AttackTables() const = 0;
  // The names of the game's hand-written evaluators. The first is the best.
  virtual std::vector<std::string_view> Heuristics() const = 0;
  // The spec of the agent that plays a side when the user names none. Empty if the game has none.
  virtual std::string_view DefaultAgent(Player /*player*/) const { return {}; }
  virtual Rolls WidestRoll() const { return Rolls::kNarrow; }
  // Whether balancing should try this key of the rules when the user names none.
  virtual bool IsMainKey(std::string_view /*key*/) const { return true; }
  // The agent must not outlive this variant.
  virtual std::unique_ptr<Agent> MakeAgent(const SearchConfig& config) const = 0;

  // Some games can do more than all must, and say so by deriving from a capability as well:
  // see board_view.h, run_view.h, scene.h and action_space.h. Null if this one does not.
  template <typename Capability>
  const Capability* As() const {
    return dynamic_cast<const Capability*>(this);
  }

  // Quick, where `AttackTables` is not.
  bool HasAttacks() const {
    std::call_once(attacks_known_, [this] { has_attacks_ = !AttackTables().empty(); });
    return has_attacks_;
  }

  const RuleSet& rules() const { return rules_; }
  // Things that the user should hear of, such as the positions that a book had to skip.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  friend class VariantLoader;

  RuleSet rules_;
  std::vector<std::string> warnings_;
  mutable std::once_flag attacks_known_;
  mutable bool has_attacks_ = false;
};

// The result of the game, or of the episode that the last `Apply` ended.
inline Result ResultJustReached(const Position& position) {
  return position.Judge().IsOver() ? position.Judge().result : position.EpisodeResult();
}

// The start of game `index` of a series, the same on every machine.
inline std::unique_ptr<Position> StartOf(const Variant& variant, uint64_t seed, uint64_t index) {
  Rng rng = Rng::For(seed, index, Stream::kSetup);
  return variant.Start(rng);
}

}  // namespace alea
