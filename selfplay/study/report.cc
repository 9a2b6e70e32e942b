#include "alea/selfplay/study/report.h"

#include <algorithm>

#include <fmt/format.h>

#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"
#include "alea/selfplay/study/page_assets.h"
#include "alea/selfplay/study/plot.h"

namespace alea {
namespace {

using Variants = std::span<const Findings>;

// Figures of one subject stand together, so that the variants are easy to compare.
Plot PlotOf(Variants variants, Topic topic) {
  const TopicInfo& info = InfoOf(topic);
  std::vector<std::string> subjects;
  for (const Findings& variant : variants) {
    for (const Figure& figure : variant.figures) {
      if (figure.topic == topic && std::ranges::count(subjects, figure.subject) == 0) {
        subjects.push_back(figure.subject);
      }
    }
  }
  Plot plot = {std::string(info.title), info.unit, info.neutral};
  for (const std::string& subject : subjects) {
    for (const Findings& variant : variants) {
      const std::string label = subject.empty()        ? variant.name
                                : variants.size() == 1 ? subject
                                                       : variant.name + ": " + subject;
      for (const Figure& figure : variant.figures) {
        if (figure.topic != topic || figure.subject != subject) continue;
        plot.rows.push_back({label, {figure.estimate}});
      }
    }
  }
  return plot;
}

std::optional<Estimate> EstimateOf(const Findings& variant, Topic topic) {
  const auto found = std::ranges::find(variant.figures, topic, &Figure::topic);
  return found == variant.figures.end() ? std::nullopt : std::optional(found->estimate);
}

std::string Introduction(Variants variants, uint64_t seed) {
  std::string html = fmt::format(
      "<title>Alea study</title>\n<h1>Alea study</h1>\n<p>Seed {}. Lines and brackets are 95% "
      "intervals. Every figure holds "
      "for these agents; stronger ones may find another game.</p>\n"
      "<table>\n<tr><th>variant<th>games<th>White<th>Black<th>referee\n",
      seed);
  std::string notes;
  for (const Findings& variant : variants) {
    html += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{}\n", EscapeMarkup(variant.name),
                        WithCommas(variant.games), EscapeMarkup(variant.white),
                        EscapeMarkup(variant.black), EscapeMarkup(variant.referee));
    for (const std::string& note : variant.notes) {
      notes +=
          fmt::format("<p><b>{}</b>: {}</p>\n", EscapeMarkup(variant.name), EscapeMarkup(note));
    }
  }
  return html + "</table>\n" + notes;
}

std::string Viewer(const Exhibit& exhibit) {
  std::string html = fmt::format(
      "<figure><figcaption>{}</figcaption>{}\n"
      R"(<button value="-1" aria-label="Back">&lt;</button> )"
      R"(<input type="range" aria-label="Ply" min="0" max="{}" value="0"> )"
      R"(<button value="1" aria-label="Forward">&gt;</button><output></output><template>)",
      EscapeMarkup(exhibit.title),
      exhibit.on_board ? R"(<div class="view board"></div>)" : R"(<pre class="view"></pre>)",
      exhibit.frames.size() - 1);
  for (const auto& [caption, picture] : exhibit.frames) {
    html += fmt::format("<p title=\"{}\">{}</p>\n", EscapeMarkup(caption), EscapeMarkup(picture));
  }
  return html + "</template></figure>\n";
}

// A spreadsheet would run text that starts like a formula, quoted or not.
std::string CsvText(std::string_view text) {
  const std::string_view start = Trim(text).substr(0, 1);
  std::string field = start.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  field += Replaced(ControlCharacters().Replace(AsUtf8(text), " "), "\"", "\"\"");
  return field + '"';
}

}  // namespace

std::string StudyHtml(Variants variants, uint64_t seed) {
  std::string html = std::string(kPageHead) + Introduction(variants, seed);
  for (size_t i = 0; i < kTopics.size(); ++i) {
    const Plot plot = PlotOf(variants, static_cast<Topic>(i));
    if (plot.rows.empty()) continue;
    html += fmt::format("<section id=\"{}\"><h2>{}</h2><p>{}</p>\n{}</section>\n", kTopics[i].name,
                        kTopics[i].title, kTopics[i].explanation, ToSvg(plot));
  }
  html +=
      "<h2>Games</h2><p>The first game with each result. The number after an action is its damage "
      "or its roll.</p>\n";
  for (const Findings& variant : variants) {
    html += fmt::format("<details{}><summary>{}</summary><div class=\"games\">\n",
                        &variant == variants.data() ? " open" : "", EscapeMarkup(variant.name));
    for (const Exhibit& exhibit : variant.exhibits) html += Viewer(exhibit);
    html += "</div></details>\n";
  }
  return html + std::string(kPageScript);
}

std::string StudyCsv(Variants variants) {
  std::string csv = "variant,figure,subject,value,low,high,games\n";
  for (const Findings& variant : variants) {
    for (const auto& [topic, subject, estimate, games] : variant.figures) {
      csv += fmt::format("{},{},{},{:.6f},{:.6f},{:.6f},{}\n", CsvText(variant.name),
                         InfoOf(topic).name, CsvText(subject), estimate.value, estimate.low,
                         estimate.high, games);
    }
  }
  return csv;
}

std::string ChanceSvg(Variants variants) {
  Plot plot = {.title = "Shares of the variance of the result", .series = {"setup", "dice"}};
  for (const Findings& variant : variants) {
    plot.rows.push_back(
        {variant.name,
         {EstimateOf(variant, Topic::kSetupShare), EstimateOf(variant, Topic::kDiceShare)}});
  }
  return ToSvg(plot);
}

}  // namespace alea
