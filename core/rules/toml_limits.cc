#include "alea/core/rules/toml_limits.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr int kMaxTomlLines = 50'000;
constexpr int kMaxTomlValues = 100'000;
constexpr size_t kMaxTomlNesting = 16;
// Each dot of a key may open a table.
constexpr int kMaxDotsInLine = 256;
constexpr int kMaxDotsInFile = 500'000;
// At each escape the parser copies the rest of the string.
constexpr int64_t kMaxEscapesTimesBytes = 1'000'000'000;

// The place of the last quote of the string that starts at `at`.
size_t EndOfString(std::string_view toml, size_t at) {
  const char quote = toml[at];
  const std::string quotes(toml.substr(at, 3) == std::string(3, quote) ? 3 : 1, quote);
  for (at += quotes.size(); at < toml.size() && !toml.substr(at).starts_with(quotes); ++at) {
    if (quote == '"' && toml[at] == '\\') ++at;
  }
  // A string of several lines may end in quotes of its own.
  while (quotes.size() == 3 && at + 1 < toml.size() && toml[at + 1] == quote) ++at;
  return at;
}

class LimitScan {
 public:
  LimitScan(std::string_view toml, std::string_view source) : toml_(toml), source_(source) {}

  void Run() {
    for (; at_ < toml_.size(); ++at_) {
      const char letter = toml_[at_];
      if (letter == '#') {
        at_ = std::min(toml_.find('\n', at_), toml_.size()) - 1;
      } else if (letter == '\n') {
        dots_in_line_ = 0;
        if (open_.empty()) last_ = letter;
      } else if (letter != ' ' && letter != '\t' && letter != '\r') {
        Take(letter);
        last_ = letter;
      }
    }
  }

 private:
  void Take(char letter) {
    const bool is_value =
        last_ == '=' || (open_.ends_with('[') && (last_ == '[' || last_ == ',') && letter != ']');
    if (is_value && ++values_ > kMaxTomlValues) {
      Refuse(fmt::format("over the limit of {} values", WithCommas(kMaxTomlValues)));
    }
    if (letter == '"' || letter == '\'') {
      TakeString();
    } else if (letter == '.') {
      if (++dots_in_line_ > kMaxDotsInLine || ++dots_ > kMaxDotsInFile) {
        Refuse(fmt::format("outside quotes, a line may hold at most {} dots, and a file {}",
                           kMaxDotsInLine, WithCommas(kMaxDotsInFile)));
      }
    } else if (letter == ']' || letter == '}') {
      if (!open_.empty()) open_.pop_back();
    } else if (is_value && (letter == '[' || letter == '{')) {
      open_ += letter;
      if (open_.size() > kMaxTomlNesting) {
        Refuse(fmt::format("lists are nested deeper than the limit of {}", kMaxTomlNesting));
      }
    } else if (last_ == '\n' && toml_.substr(at_).starts_with("[[")) {
      // The parser would compare each such table with all earlier ones.
      Refuse("no key takes a list of tables; write [name], not [[name]]");
    }
  }

  void TakeString() {
    const std::string_view text = toml_.substr(at_, EndOfString(toml_, at_) - at_);
    if (text.starts_with('"')) copied_ += std::ranges::count(text, '\\') * std::ssize(text);
    if (copied_ > kMaxEscapesTimesBytes) {
      Refuse(fmt::format("the strings' backslashes times their bytes are over the limit of {}",
                         WithCommas(kMaxEscapesTimesBytes)));
    }
    at_ += text.size();
  }

  [[noreturn]] void Refuse(std::string_view problem) const {
    throw InputError("{}:{}: {}", source_, std::ranges::count(toml_.substr(0, at_), '\n') + 1,
                     problem);
  }

  std::string_view toml_;
  std::string_view source_;
  size_t at_ = 0;
  // The brackets of the lists and inline tables that are open.
  std::string open_;
  // The latest letter that is not space or comment. A line's end counts outside brackets.
  char last_ = '\n';
  int values_ = 0;
  int dots_ = 0;
  int dots_in_line_ = 0;
  int64_t copied_ = 0;
};

}  // namespace

void CheckTomlLimits(std::string_view toml, std::string_view source) {
  if (toml.size() > kMaxTomlBytes || std::ranges::count(toml, '\n') > kMaxTomlLines) {
    throw InputError("{} is over the limit of {} MiB or {} lines", source, kMaxTomlBytes >> 20,
                     WithCommas(kMaxTomlLines));
  }
  LimitScan(toml, source).Run();
}

}  // namespace alea
