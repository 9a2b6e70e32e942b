#pragma once

#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Measures a game's luck: over every roll, the value of what happened less the mean value of all
// that could have. Every outcome is valued without knowing which was rolled, so luck has a mean of
// zero however badly the referee judges. Thread-safe.
class Referee {
 public:
  // Both must outlive the referee. `judge` values a position by searching it.
  Referee(const Variant& variant, const AgentSpec& judge) : variant_(variant), judge_(judge) {}

  // Sets the tags that `WhiteLuckOf` and `RefereeOf` read. On `stop` it sets none.
  void Annotate(v1::Game& game, const std::stop_token& stop = {});

  // What `RefereeOf` will say.
  std::string Name() const;

 private:
  std::unique_ptr<SoloAgent> TakeAgent();

  const Variant& variant_;
  const AgentSpec& judge_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<SoloAgent>> idle_;
};

// In points, where a win is 1. Zero for a game without a referee. Throws `InputError` for a tag
// that no referee could have written.
double WhiteLuckOf(const v1::Game& game);
// Empty for a game without one.
std::string RefereeOf(const v1::Game& game);

// A small search that suits these players: on the first model file among them, if any.
AgentConfig DefaultReferee(const std::vector<const AgentSpec*>& players, const Variant& variant);

}  // namespace alea
