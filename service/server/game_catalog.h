#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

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
  // `models` must outlive it.
  explicit GameCatalog(const ModelRegistry& models) : models_(models) {}

  // Throws `InputError`.
  std::shared_ptr<const Variant> Find(const v1::GameSpec& spec) const;
  // The game that a model learned.
  std::shared_ptr<const Variant> Of(const ModelInfo& model) const;
  v1::ListGamesResponse List() const;
  const ModelRegistry& models() const { return models_; }

 private:
  // Replaces the name of a model's game with its rules. True if the rules are then a model's.
  bool Resolve(v1::GameSpec& spec) const;
  std::shared_ptr<const Variant> Compiled(const v1::GameSpec& resolved, bool is_own) const;

  const ModelRegistry& models_;
  mutable std::mutex mutex_;
  // Compiled games by their spec's bytes, the latest used first.
  mutable std::list<std::pair<std::string, std::shared_ptr<const Variant>>> compiled_;
};

// Plays `history` from `position`, or from the start of seed 1. Throws `InputError`.
std::unique_ptr<Position> PositionAfter(
    const Variant& variant, const std::string& position,
    const google::protobuf::RepeatedPtrField<std::string>& history);

v1::State StateOf(const Position& position);

}  // namespace alea
