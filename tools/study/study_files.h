#pragma once

// A study as it is written and printed.

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "alea/selfplay/study/report.h"
#include "alea/tools/study/studio.h"

namespace alea::cli {

inline constexpr const char* kStudyPageFile = "study.html";

Json FindingsJson(const Findings& findings, const Subject& subject);

struct StudyReport {
  std::vector<Studied> variants;
  std::vector<Studied> references;
  uint64_t seed = 0;
  Json engines;
  // As in `StudyPage`.
  std::string preface;
  std::string supplement;
  // Further files, by their names.
  std::vector<std::pair<std::string, std::string>> files;

  // What study.json holds.
  Json ToJson() const;
  // All of the files or none, since any one of them marks the study as finished.
  void Write(const std::filesystem::path& folder) const;
  // Each variant's verdict.
  void Print() const;
};

// Throws `InputError` if a report would replace a file, `others` included.
void RefuseFinishedStudy(const std::filesystem::path& folder,
                         std::span<const char* const> others = {});

}  // namespace alea::cli
