#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/game/variant.h"
#include "alea/service/server/model_registry.h"
#include "alea/v1/rules_service.pb.h"

namespace alea {

// Rules for a book must name its file, and a request may name none. This stands in; it is never
// opened.
inline constexpr std::string_view kNoBook = "none";

// The games that requests may name. It never opens a file. Thread-safe.
class GameCatalog {
 public:
  // `models` must outlive it. The first of `offered`, or else of the models, has the default game.
  explicit GameCatalog(const ModelRegistry& models,
                       std::vector<std::shared_ptr<const Variant>> offered = {})
      : models_(models), offered_(std::move(offered)) {}

  // Throws `InputError`.
  std::shared_ptr<const Variant> Find(const v1::GameSpec& spec) const;
  // The game that a model learned.
  std::shared_ptr<const Variant> Of(const ModelInfo& model) const;
  v1::ListGamesResponse List() const;
  const ModelRegistry& models() const { return models_; }

 private:
  // One that the operator brought, as a rule file or with a model.
  struct OwnGame {
    std::string name;
    std::shared_ptr<const Variant> variant;
    // Empty for a rule file.
    std::string model_id;
  };

  // The default comes first. A name that other rules have taken gets a checksum of these.
  std::vector<OwnGame> OwnGames() const;
  // Whether the built-in game of their name has just these rules.
  bool IsNamedInFull(const RuleSet& rules) const;
  // Null unless it was compiled lately.
  std::shared_ptr<const Variant> Known(const std::string& key) const;
  std::shared_ptr<const Variant> Compiled(const v1::GameSpec& resolved, bool is_own) const;

  const ModelRegistry& models_;
  const std::vector<std::shared_ptr<const Variant>> offered_;
  mutable std::mutex mutex_;
  // Compiled games by their spec's bytes, the latest used first.
  mutable std::list<std::pair<std::string, std::shared_ptr<const Variant>>> compiled_;
};

// Plays `history` from `position`, or from the start of seed 1. `visit` gets each step before it is
// played. Throws `InputError`.
std::unique_ptr<Position> PositionAfter(
    const Variant& variant, const std::string& position,
    const google::protobuf::RepeatedPtrField<std::string>& history,
    const std::function<void(size_t ply, const Position&, Step)>& visit = {});

}  // namespace alea
