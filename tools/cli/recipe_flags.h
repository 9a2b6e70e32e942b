#pragma once

#include <optional>
#include <string>
#include <vector>

#include "alea/core/rules/settings.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/tools/cli/command.h"

namespace alea::cli {

// --recipe and --tune, for the commands that train.
struct RecipeFlags {
  std::optional<std::string> file;
  std::vector<std::string> overrides;
  std::string net = "sparse";
  std::string device = "cpu";

  void Declare(Flags& flags) {
    flags.Add("--net KIND", net, "The kind of network").OneOf({"sparse"});
    flags.Add("--device DEVICE", device, "Where to train").OneOf({"cpu", "auto"});
    flags.Add("--recipe FILE", file, "A TOML file of training settings; see docs/training.md");
    flags.Add("--tune KEY=VALUE", overrides, "Overrides one training setting, as in net.width=128");
  }

  Settings Read() const {
    Settings settings = file ? ReadTomlFile(*file) : Settings();
    for (const std::string& assignment : overrides) {
      settings.Merge(ParseAssignment(assignment, "--tune"));
    }
    return settings;
  }
};

}  // namespace alea::cli
