#include "alea/core/games/fairy/ini_file.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "alea/core/games/fairy/variant_files.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

constexpr size_t kMaxAncestors = 32;
constexpr size_t kMaxEntries = 1000;

struct Section {
  std::string_view name;
  std::string_view parent;
  const std::string* source;
  // Of the heading.
  size_t line;
  std::string_view body;

  std::string Origin(size_t lines_later = 0) const {
    return fmt::format("{}:{}", *source, line + lines_later);
  }
};

// A comment takes a whole line, or follows a blank.
std::string_view WithoutComment(std::string_view line) {
  for (size_t at = line.find_first_of("#;"); at != line.npos;
       at = line.find_first_of("#;", at + 1)) {
    if (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t') return Trim(line.substr(0, at));
  }
  return Trim(line);
}

void AddSections(std::string_view text, const std::string& source, std::vector<Section>& sections) {
  Section* open = nullptr;
  size_t number = 0;
  for (const std::string_view whole : Split(text, '\n')) {
    const std::string_view line = WithoutComment(whole);
    ++number;
    if (!line.starts_with('[')) {
      if (open != nullptr) open->body = {open->body.begin(), whole.end()};
      continue;
    }
    if (!line.ends_with(']'))
      throw InputError("{}:{}: a heading is [NAME] or [NAME:PARENT], not {}", source, number,
                       Quoted(line));
    const std::string_view inside = line.substr(1, line.size() - 2);
    const size_t colon = std::min(inside.find(':'), inside.size());
    open = &sections.emplace_back(Trim(inside.substr(0, colon)),
                                  Trim(inside.substr(std::min(colon + 1, inside.size()))), &source,
                                  number, whole.substr(whole.size()));
  }
}

std::string Unknown(std::string_view name, std::span<const Section> sections) {
  std::vector<std::string_view> names(sections.size());
  std::ranges::transform(sections, names.begin(), &Section::name);
  return UnknownName("variant", name, names);
}

}  // namespace

IniSection::IniSection(std::string_view text, const std::string& source, std::string_view name) {
  static const std::string built_in = "Fairy-Stockfish's built-in variants";
  std::vector<Section> sections;
  AddSections(text, source, sections);
  const size_t own = sections.size();
  AddSections(VariantFile("fairy-stockfish.ini"), built_in, sections);

  // From the variant itself to its furthest ancestor. A section that has its parent's name refines
  // a built-in one.
  std::vector<const Section*> line;
  for (std::string_view wanted = name; line.empty() || !wanted.empty();
       wanted = line.back()->parent) {
    const Section* child = line.empty() ? nullptr : line.back();
    const bool is_built_in =
        child != nullptr && (child->source == &built_in || Lower(child->name) == Lower(wanted));
    const auto is_named = [lower = Lower(wanted)](const Section& section) {
      return Lower(section.name) == lower;
    };
    const auto found =
        std::find_if(sections.begin() + (is_built_in ? own : 0), sections.end(), is_named);
    if (found == sections.end()) {
      throw InputError(
          "{}: {}{}", child != nullptr ? child->Origin() : source,
          child != nullptr ? "its parent is an " : "",
          Unknown(wanted, std::span(sections).first(child != nullptr ? sections.size() : own)));
    }
    const auto own_end = sections.begin() + own;
    if (const auto twin = std::find_if(std::min(found + 1, own_end), own_end, is_named);
        twin != own_end) {
      throw InputError("{}: {} is also the name of the section on line {}; rename one",
                       twin->Origin(), Quoted(wanted), found->line);
    }
    line.push_back(&*found);
    if (line.size() > kMaxAncestors) {
      throw InputError("{}: its parents make a cycle, or are more than {}", line.front()->Origin(),
                       kMaxAncestors);
    }
  }
  origin_ = line.front()->Origin();
  name_ = line.front()->name;
  for (size_t generation = 0; generation < line.size(); ++generation) {
    const Section* section = line[line.size() - 1 - generation];
    size_t later = 0;
    for (const std::string_view whole : Split(section->body, '\n')) {
      // A key of a built-in parent is blamed on the heading that took it in.
      const std::string origin =
          section->source == &built_in && line.front()->source != &built_in
              ? fmt::format("{} (through its parent {})", origin_, Quoted(section->name))
              : section->Origin(later);
      ++later;
      const std::string_view entry = WithoutComment(whole);
      if (entry.empty()) continue;
      const size_t equals = entry.find('=');
      if (equals == entry.npos)
        throw InputError("{}: {} is not KEY = VALUE", origin, Quoted(entry));
      if (entries_.size() == kMaxEntries)
        throw InputError("{}: a variant may have {} keys at most", origin, kMaxEntries);
      entries_.push_back({std::string(Trim(entry.substr(0, equals))),
                          {.text = std::string(Trim(entry.substr(equals + 1))), .origin = origin},
                          generation});
    }
  }
}

}  // namespace alea::fairy
