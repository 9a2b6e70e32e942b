#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/tools/uci/engine.h"
#include "alea/tools/uci/options.h"
#include "alea/tools/uci/search.h"

namespace alea::uci {

// The engine's side of the protocol. Commands only note the position and the options, and a search
// takes its own copy of both, so they may come in any order and at any time.
class Session {
 public:
  // Throws `InputError` if `defaults` give no engine.
  explicit Session(EngineDefaults defaults);

  // Returns false after `quit`. A mistake is answered, and never thrown.
  bool Obey(std::string_view line);
  // At the end of input, lets a script's last search finish.
  void FinishSearch();

 private:
  using Arguments = std::span<const std::string_view>;

  void Dispatch(std::string_view command, Arguments arguments);
  void SetOption(Arguments arguments);
  void StartSearch(Arguments arguments);
  // Loads the engine again if its options have changed. Throws while they give none, rather than
  // answer with another game or agent than was asked for.
  Engine& CurrentEngine();
  std::unique_ptr<Position> CurrentPosition();

  const EngineDefaults defaults_;
  Options options_;
  bool debug_ = false;
  // What followed the latest "position". It is read anew for each search, since the game may
  // change.
  std::optional<std::string> position_;
  std::unique_ptr<Engine> engine_;
  const std::vector<std::string> declarations_;
  std::unique_ptr<Search> search_;
};

}  // namespace alea::uci
