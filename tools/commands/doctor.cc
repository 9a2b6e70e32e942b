#include <optional>
#include <string>
#include <vector>

#include <fmt/ranges.h>
#include <google/protobuf/stubs/common.h>
#include <grpcpp/version_info.h>
#include <tbb/version.h>
#include <zstd.h>

#include "alea/core/eval/model.h"
#include "alea/core/eval/sparse_kernels.h"
#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/core/util/version.h"
#include "alea/selfplay/play/core_limits.h"
#include "alea/selfplay/records/block.h"
#include "alea/tools/cli/command.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/training/nets/torch_module.h"
#include "alea/training/run/run_folder.h"
#include "alea/training/targets/sample_file.h"

namespace alea::cli {
namespace {

#ifdef __clang__
constexpr const char* kCompiler = "Clang " __clang_version__;
#else
constexpr const char* kCompiler = "GCC " __VERSION__;
#endif

// "records 1, models 1".
std::string Listed(const Json& object) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : object.items()) {
    parts.push_back(name + ' ' + (value.is_string() ? value.get<std::string>() : value.dump()));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

class DoctorCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--json", as_json_, "Prints JSON alone on standard output");
  }

  int Run() override {
    AddVersions();
    AddCores();
    const bool can_play = AddVectorPath();
    AddTorch();
    as_json_ ? PrintJson(json_) : WriteOutput(FormatTable(rows_, "l"));
    return can_play ? kExitOk : kExitFailure;
  }

 private:
  void AddVersions() {
    constexpr int kProtobuf = GOOGLE_PROTOBUF_VERSION;
    const Json formats = {{"records", kRecordFormatVersion},
                          {"models", kModelFormatVersion},
                          {"samples", kSampleFormatVersion},
                          {"runs", kRunFormatVersion}};
    const Json libraries = {{"grpc", GRPC_CPP_VERSION_STRING},
                            {"protobuf", fmt::format("{}.{}.{}", kProtobuf / 1'000'000,
                                                     kProtobuf / 1000 % 1000, kProtobuf % 1000)},
                            {"tbb", TBB_VERSION_STRING},
                            {"zstd", ZSTD_VERSION_STRING}};
    json_ = {{"version", Version()},
             {"formats", formats},
             {"compiler", kCompiler},
             {"libraries", libraries}};
    rows_ = {{"Alea", std::string(Version())},
             {"formats", Listed(formats)},
             {"built with", fmt::format("{}, {}", kCompiler, Listed(libraries))}};
  }

  void AddCores() {
    const CoreLimits limits = CoreLimits::Read();
    json_["cores"] = {{"in_use", limits.Least()}};
    rows_.push_back({"cores", fmt::format("{}, the least of", limits.Least())});
    const auto add = [&](const char* key, const char* title, std::optional<int> cores) {
      json_["cores"][key] = cores ? Json(*cores) : Json();
      rows_.push_back(
          {"", fmt::format("  {}: {}", title, cores ? std::to_string(*cores) : "not set")});
    };
    add("affinity", "the affinity mask", limits.affinity);
    add("cgroup", "the cgroup's quota (cpu.max)", limits.cgroup);
    add("slurm", "SLURM_CPUS_PER_TASK", limits.slurm);
  }

  // False if no net can run.
  bool AddVectorPath() {
    std::vector<std::string> available;
    for (const SparseKernels* kernels : AvailableSparseKernels()) {
      available.emplace_back(kernels->name);
    }
    Json& json = json_["vector_path"] = {
        {"in_use", nullptr}, {"available", available}, {"problem", nullptr}};
    try {
      const char* name = DefaultSparseKernels().name;
      json["in_use"] = name;
      rows_.push_back({"vector path", fmt::format("{}{}; this processor has {}", name,
                                                  Variable("ALEA_SIMD") ? ", by ALEA_SIMD" : "",
                                                  fmt::join(available, ", "))});
      return true;
    } catch (const InputError& error) {
      AddProblem("vector path", error.what(), json);
      return false;
    }
  }

  // Both are optional, so neither one's absence is a failure.
  void AddTorch() {
    json_["libtorch"] = {
        {"loaded", false}, {"version", nullptr}, {"module", nullptr}, {"problem", nullptr}};
    json_["cuda"] = {
        {"available", false}, {"precision", nullptr}, {"graphs", false}, {"problem", nullptr}};
    try {
      const char* version = LoadTorchModule().torch_version;
      const std::string module = TorchModulePath().string();
      json_["libtorch"].update({{"loaded", true}, {"version", version}, {"module", module}});
      rows_.push_back({"libtorch", fmt::format("{}, through {}", version, module)});
    } catch (const Error& error) {
      AddProblem("libtorch", error.what(), json_["libtorch"]);
      AddProblem("CUDA", "it needs libtorch", json_["cuda"]);
      return;
    }
    try {
      const bool graphs = LocalGpu().built_with_graphs;
      json_["cuda"]["graphs"] = graphs;
      const char* precision = PlaceHere(Device::kCuda).mixed_precision ? "bfloat16" : "float32";
      json_["cuda"].update({{"available", true}, {"precision", precision}});
      rows_.push_back({"CUDA", fmt::format("available, in {}, {} graphs", precision,
                                           graphs ? "with" : "built without")});
    } catch (const InputError& error) {
      AddProblem("CUDA", error.what(), json_["cuda"]);
    }
  }

  void AddProblem(const char* title, const std::string& problem, Json& json) {
    json["problem"] = problem;
    rows_.push_back({title, "none; " + problem});
  }

  bool as_json_ = false;
  Json json_;
  std::vector<std::vector<std::string>> rows_;
};

const bool doctor_registered = Register<DoctorCommand>(
    "doctor", "Reports versions, cores, the vector path, and whether libtorch and CUDA load",
    "  alea doctor\n  srun alea doctor --json");

}  // namespace
}  // namespace alea::cli
