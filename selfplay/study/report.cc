#include "alea/selfplay/study/report.h"

#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"
#include "alea/selfplay/study/conclusions.h"
#include "alea/selfplay/study/page_assets.h"
#include "alea/selfplay/study/plot.h"

namespace alea {
namespace {

using Variants = std::span<const Findings>;

// A reference stands only beside the figure that sums up its topic.
bool IsHeadline(const Figure& figure) {
  return figure.topic <= Topic::kUpsets &&
         (figure.subject.empty() || figure.subject == "adjusted" || figure.subject == "mean");
}

// Figures of one subject stand together, so that the variants are easy to compare.
Plot PlotOf(const StudyPage& page, Topic topic) {
  const TopicInfo& info = InfoOf(topic);
  std::vector<std::string> subjects;
  Plot plot = {std::string(info.title), info.unit, info.neutral};
  for (const Findings& variant : page.variants) {
    for (const Figure& figure : variant.figures) {
      if (figure.topic != topic || std::ranges::count(subjects, figure.subject) > 0) continue;
      subjects.push_back(figure.subject);
    }
    if (std::ranges::count(variant.weaker_figures, topic, &Figure::topic) > 0) {
      plot.series = {"the agent", "a quarter of its search"};
    }
  }
  const auto add = [&](const Findings& variant, const std::string& subject, bool named) {
    const Figure* figure = FindFigure(variant.figures, topic, subject);
    if (figure == nullptr) return;
    const std::string label = subject.empty() ? variant.name
                              : named         ? variant.name + ": " + subject
                                              : subject;
    Plot::Row& row = plot.rows.emplace_back(label);
    row.marks.emplace_back(figure->estimate);
    row.games = figure->games;
    if (const Figure* weaker = FindFigure(variant.weaker_figures, topic, subject)) {
      row.marks.emplace_back(weaker->estimate);
    }
  };
  for (const std::string& subject : subjects) {
    for (const Findings& variant : page.variants) add(variant, subject, page.variants.size() > 1);
  }
  for (const Findings& reference : page.references) {
    for (const Figure& figure : reference.figures) {
      if (figure.topic != topic || !IsHeadline(figure) || subjects.empty()) continue;
      add(reference, figure.subject, true);
      plot.rows.back().is_aside = true;
    }
  }
  return plot;
}

std::optional<Estimate> EstimateOf(const Findings& variant, Topic topic) {
  const Figure* figure = FindFigure(variant.figures, topic);
  return figure == nullptr ? std::nullopt : std::optional(figure->estimate);
}

std::string VerdictSection(Variants variants) {
  std::string html;
  for (const Findings& variant : variants) {
    html +=
        fmt::format("<h2>Verdict on {}</h2>\n<ul class=\"verdict\">\n", EscapeMarkup(variant.name));
    for (const Conclusion& conclusion : ConclusionsOf(variant)) {
      html += fmt::format("<li>{}\n", EscapeMarkup(conclusion.text));
    }
    html += "</ul>\n";
  }
  return html;
}

std::string Method(const StudyPage& page) {
  std::string html = fmt::format(
      "<h2>What was played</h2>\n<p>Seed {}. Lines and brackets are 95% intervals. Every figure "
      "holds for these agents; stronger ones may find another game.</p>\n"
      "<table>\n<tr><th>variant<th>games<th>cut off<th>White<th>Black<th>referee\n",
      page.seed);
  for (const Variants some : {page.variants, page.references}) {
    for (const Findings& variant : some) {
      html += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{}<td>{}\n", EscapeMarkup(variant.name),
                          WithCommas(variant.games), WithCommas(variant.cut_off),
                          EscapeMarkup(variant.white), EscapeMarkup(variant.black),
                          EscapeMarkup(variant.referee));
    }
  }
  html += "</table>\n";
  for (const Findings& variant : page.variants) {
    const std::string name = EscapeMarkup(variant.name);
    for (const std::string& note : variant.notes) {
      html += fmt::format("<p><b>{}</b>: {}</p>\n", name, EscapeMarkup(note));
    }
    html += fmt::format(
        "<details class=\"rules\"><summary>The rules of {}</summary><pre>{}</pre></details>\n",
        name, EscapeMarkup(variant.rules));
  }
  return html;
}

std::string UntestedOf(Variants variants, Topic topic) {
  std::string html;
  for (const Findings& variant : variants) {
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const Untested& entry : variant.untested) {
      if (entry.topic == topic) by_reason[entry.reason].push_back(entry.name);
    }
    for (const auto& [reason, names] : by_reason) {
      html += "<p>" +
              EscapeMarkup(fmt::format("Untested in {} ({}): {}.", variant.name, reason,
                                       fmt::join(names, ", "))) +
              "</p>\n";
    }
  }
  return html;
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

std::string StudyHtml(const StudyPage& page) {
  const Variants variants = page.variants;
  std::string html =
      fmt::format("{}<title>Alea study</title>\n<h1>Alea study</h1>\n{}{}{}{}", kPageHead,
                  page.preface, VerdictSection(variants), page.supplement, Method(page));
  for (size_t i = 0; i < kTopics.size(); ++i) {
    const Plot plot = PlotOf(page, static_cast<Topic>(i));
    const std::string body =
        (plot.rows.empty() ? "" : ToSvg(plot)) + UntestedOf(variants, static_cast<Topic>(i));
    if (body.empty()) continue;
    html += fmt::format("<section id=\"{}\"><h2>{}</h2><p>{}</p>\n{}</section>\n", kTopics[i].name,
                        kTopics[i].title, kTopics[i].explanation, body);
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
