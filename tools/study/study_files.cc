#include "alea/tools/study/study_files.h"

#include <algorithm>
#include <array>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/study/conclusions.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array kReportFiles = {"study.json", "study.csv", "chance.svg", kStudyPageFile};

Json FiguresJson(std::span<const Figure> figures) {
  Json json = Json::object();
  for (const auto& [topic, subject, estimate, games] : figures) {
    Json& entry = json[std::string(InfoOf(topic).name)];
    Json& figure = subject.empty() ? entry : entry[subject];
    figure = {{"value", Rounded(estimate.value)},
              {"low", Rounded(estimate.low)},
              {"high", Rounded(estimate.high)},
              {"games", games}};
  }
  return json;
}

std::vector<Findings> FindingsOf(std::span<const Studied> all) {
  std::vector<Findings> findings(all.size());
  std::ranges::transform(all, findings.begin(), &Studied::findings);
  return findings;
}

}  // namespace

Json FindingsJson(const Findings& findings, const Subject& subject) {
  Json json = {{"name", findings.name},
               {"rules", findings.rules},
               {"white", subject.white.text},
               {"black", subject.black.text},
               {"referee", subject.referee ? Json(subject.referee->text) : Json()},
               {"white_evaluator", TextOrNull(subject.white.evaluator)},
               {"black_evaluator", TextOrNull(subject.black.evaluator)},
               {"referee_evaluator", TextOrNull(subject.referee ? subject.referee->evaluator : "")},
               {"games", findings.games},
               {"cut_off", findings.cut_off},
               {"verdict", Json::object()},
               {"figures", FiguresJson(findings.figures)},
               {"weaker", TextOrNull(findings.weaker)},
               {"weaker_figures", FiguresJson(findings.weaker_figures)},
               {"untested", Json::array()},
               {"notes", findings.notes}};
  for (const auto& [question, answer, text] : ConclusionsOf(findings)) {
    json["verdict"][std::string(question)] = {{"answer", answer}, {"text", text}};
  }
  for (const auto& [topic, name, reason] : findings.untested) {
    json["untested"].push_back(
        {{"figure", InfoOf(topic).name}, {"name", name}, {"reason", reason}});
  }
  return json;
}

Json StudyReport::ToJson() const {
  Json json = {{"seed", seed}, {"variants", Json::array()}, {"references", Json::array()}};
  for (const Studied& variant : variants) json["variants"].push_back(variant.json);
  for (const Studied& reference : references) json["references"].push_back(reference.json);
  json["engines"] = engines;
  return json;
}

void StudyReport::Write(const fs::path& folder) const {
  const std::vector<Findings> all = FindingsOf(variants);
  const std::array<std::string, kReportFiles.size()> contents = {
      JsonLine(ToJson()), StudyCsv(all), ChanceSvg(all),
      StudyHtml({all, FindingsOf(references), seed, preface, supplement})};
  std::vector<std::pair<std::string, std::string>> written = files;
  for (size_t i = 0; i < contents.size(); ++i) written.emplace_back(kReportFiles[i], contents[i]);
  try {
    for (const auto& [name, text] : written) WriteFileAtomically(folder / name, text);
  } catch (const Error&) {
    std::error_code ignored;
    for (const auto& [name, text] : written) fs::remove(folder / name, ignored);
    throw;
  }
}

void StudyReport::Print() const {
  for (const auto& [findings, json] : variants) {
    PrintText("{}, {} games of {}{}\n", Printable(findings.name), WithCommas(findings.games),
              Printable(findings.white),
              findings.black == findings.white ? "" : " against " + Printable(findings.black));
    for (const Conclusion& conclusion : ConclusionsOf(findings)) {
      PrintText("  {}\n", Printable(conclusion.text));
    }
    for (const std::string& note : findings.notes) PrintText("  {}\n", Printable(note));
    PrintText("\n");
  }
}

void RefuseFinishedStudy(const fs::path& folder, std::span<const char* const> others) {
  for (const std::span<const char* const> files :
       {std::span<const char* const>(kReportFiles), others}) {
    for (const char* file : files) {
      if (std::error_code error; !fs::exists(folder / file, error)) continue;
      throw InputError("{} holds a finished study ({}); choose another --out, or remove its files",
                       Quoted(folder.string()), file);
    }
  }
}

}  // namespace alea::cli
