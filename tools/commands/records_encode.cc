#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/record_input.h"
#include "alea/tools/cli/signals.h"
#include "alea/training/recipe.h"
#include "alea/training/targets.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".safetensors";

// A safetensors file of integer and float columns. Add the widest types first, to keep all aligned.
class ColumnFile {
 public:
  explicit ColumnFile(Json metadata) { header_["__metadata__"] = std::move(metadata); }

  template <typename T>
  void Add(const char* name, const char* dtype, const std::vector<T>& values) {
    const size_t begin = data_.size();
    data_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    header_[name] = {{"dtype", dtype},
                     {"shape", Json::array({values.size()})},
                     {"data_offsets", {begin, data_.size()}}};
  }

  std::string Serialize() const {
    std::string header = JsonLine(header_);
    header.back() = ' ';
    header.resize((header.size() + 7) / 8 * 8, ' ');
    const uint64_t size = header.size();
    return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header + data_;
  }

 private:
  Json header_;
  std::string data_;
};

// The contents of one file, which docs/formats.md specifies: whole games under one set of rules.
class Part {
 public:
  bool Fits(const Variant& variant) const { return size() == 0 || variant.rules().toml == rules_; }
  size_t size() const { return samples_.size(); }

  void Add(const Variant& variant, const v1::Game& game, double lambda) {
    const Samples samples = SamplesOf(variant, game, static_cast<float>(lambda));
    if (size() == 0) Describe(variant, lambda);
    for (size_t leaf = 0; leaf < samples.size(); ++leaf) {
      samples_.leaves.Add(samples.leaves.FeaturesOf(leaf), samples.leaves.KeysOf(leaf));
      samples_.mover_values.push_back(samples.mover_values[leaf]);
    }
    samples_.policy.insert(samples_.policy.end(), samples.policy.begin(), samples.policy.end());
    Replay(variant, game, [&](const Position& position, int ply, Step step) {
      game_indices_.push_back(game.index());
      plies_.push_back(ply);
      played_.push_back(step.action);
      white_to_act_.push_back(position.ToAct() == Player::kWhite ? 1 : 0);
      mover_results_.push_back(ValueFor(position.ToAct(), WhiteValue(ResultOf(game))));
      actions_.insert(actions_.end(), position.Actions().begin(), position.Actions().end());
    });
  }

  std::string Serialize() const {
    const LeafBatch& leaves = samples_.leaves;
    std::vector<uint16_t> slots;
    std::vector<uint16_t> classes;
    for (const PolicyKey key : leaves.keys) {
      slots.push_back(key.slot);
      classes.push_back(key.action_class);
    }
    ColumnFile file(metadata_);
    file.Add("game_indices", "U64", game_indices_);
    file.Add("plies", "U32", plies_);
    file.Add("played", "U32", played_);
    file.Add("feature_starts", "U32", leaves.feature_starts);
    file.Add("action_starts", "U32", leaves.key_starts);
    file.Add("actions", "U32", actions_);
    file.Add("mover_values", "F32", samples_.mover_values);
    file.Add("mover_results", "F32", mover_results_);
    file.Add("policy", "F32", samples_.policy);
    file.Add("features", "U16", leaves.features);
    file.Add("slots", "U16", slots);
    file.Add("classes", "U16", classes);
    file.Add("white_to_act", "BOOL", white_to_act_);
    return file.Serialize();
  }

 private:
  void Describe(const Variant& variant, double lambda) {
    const Encoding& encoding = variant.encoding();
    rules_ = variant.rules().toml;
    metadata_ = {{"format", "alea-samples"},
                 {"format_version", "1"},
                 {"encoding", encoding.name},
                 {"encoding_version", std::to_string(encoding.version)},
                 {"features", std::to_string(encoding.features)},
                 {"slots", std::to_string(encoding.slots)},
                 {"classes", std::to_string(encoding.classes)},
                 {"game", variant.rules().name},
                 {"rules", rules_},
                 {"lambda", fmt::format("{}", lambda)}};
  }

  std::string rules_;
  Json metadata_;
  Samples samples_;
  std::vector<uint64_t> game_indices_;
  std::vector<uint32_t> plies_;
  std::vector<uint32_t> played_;
  std::vector<uint8_t> white_to_act_;
  std::vector<float> mover_results_;
  std::vector<ActionCode> actions_;
};

class RecordsEncodeCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    input_.Declare(flags);
    flags.Add("--out DIR", out_, "A folder for the samples").Required();
    flags.Add("--lambda L", lambda_, "The value target: 1 is the result, and 0 the search value")
        .Range(0, 1);
    flags.Add("--part-size N", part_size_, "Starts a new file after this many positions")
        .Range(1, 2e6);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    if (!FilesUnder(out_, kExtension).empty()) {
      throw InputError("{} already holds {} files; choose another folder, or remove them",
                       Quoted(out_), kExtension);
    }
    const std::stop_token stop = StopOnSignal();
    input_.ForEachGame([&](const Variant& variant, const v1::Game& game) {
      if (ResultOf(game) == Result::kUnfinished) return true;
      if (!part_.Fits(variant) || part_.size() >= part_size_) WritePart();
      part_.Add(variant, game, lambda_);
      ++games_;
      return !stop.stop_requested();
    });
    WritePart();
    if (files_ == 0) throw InputError("the records hold no game with a result");
    if (common_.json) {
      PrintJson({{"games", games_}, {"plies", plies_}, {"files", files_}});
    } else {
      PrintText("Encoded {} positions of {} games into {}\n", WithCommas(plies_),
                WithCommas(games_), out_);
    }
    return stop.stop_requested() ? kExitFailure : input_.ExitStatus();
  }

 private:
  void WritePart() try {
    if (part_.size() == 0) return;
    CreateFolder(out_);
    WriteFileAtomically(fs::path(out_) / fmt::format("samples-{:05}{}", files_, kExtension),
                        part_.Serialize());
    plies_ += static_cast<int64_t>(std::exchange(part_, {}).size());
    ++files_;
  } catch (const InputError& error) {
    // As an `InputError` it would be blamed on the game at hand, and then on each later one.
    throw Error("{}", error.what());
  }

  CommonFlags common_;
  RecordInput input_;
  std::string out_;
  double lambda_ = Recipe().lambda;
  uint64_t part_size_ = 250'000;
  Part part_;
  int64_t games_ = 0;
  int64_t plies_ = 0;
  int64_t files_ = 0;
};

const bool registered = Register<RecordsEncodeCommand>(
    "records encode", "Writes each position as a net's inputs and targets, for your own training",
    "  alea records encode runs/games --out runs/samples");

}  // namespace
}  // namespace alea::cli
