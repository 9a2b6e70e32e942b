#pragma once

#include <optional>
#include <string>
#include <vector>

#include "alea/core/rules/settings.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/tools/cli/command.h"
#include "alea/training/nets/net_kinds.h"
#include "alea/training/nets/torch_module.h"

namespace alea::cli {

// The flags of the commands that train.
struct RecipeFlags {
  std::optional<std::string> file;
  std::vector<std::string> overrides;
  std::optional<std::string> net;
  std::string device = "auto";
  std::optional<std::string> init;

  void Declare(Flags& flags) {
    std::vector<std::string> kinds;
    for (const NetKind& kind : NetKinds()) kinds.emplace_back(kind.name);
    flags.Add("--net KIND", net, "The kind of network; a new one is sparse by default")
        .OneOf(kinds);
    flags.Add("--device DEVICE", device, "Where a resnet runs").OneOf({"cpu", "cuda", "auto"});
    flags.Add("--init MODEL", init, "Starts from this model file, or this run's newest model");
    flags.Add("--recipe FILE", file, "A TOML file of training settings; see docs/training.md");
    flags.Add("--tune KEY=VALUE", overrides, "Overrides one training setting, as in net.width=128");
  }

  Settings Read() const {
    Settings settings = file ? ReadTomlFile(*file) : Settings();
    for (const std::string& assignment : overrides) {
      settings.Merge(ParseAssignment(assignment, "--tune"));
    }
    if (net) settings.Set("net.kind", {.text = *net, .origin = "--net"});
    return settings;
  }

  // Refuses CUDA where there is none.
  Device ReadDevice() const {
    const Device chosen = ParseDevice(device);
    if (chosen == Device::kCuda) UsesCuda(chosen);
    return chosen;
  }
};

}  // namespace alea::cli
