#include "alea/tools/cli/progress.h"

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <indicators/progress_bar.hpp>
#include <unistd.h>

namespace alea::cli {
namespace {

constexpr double kSecondsBetweenBars = 0.2;
constexpr double kSecondsBetweenLines = 5;

std::string Bar(double done) {
  namespace option = indicators::option;
  std::ostringstream out;
  indicators::ProgressBar bar(option::BarWidth(20), option::Stream(out));
  // A full bar would end its line.
  bar.set_progress(std::min<size_t>(static_cast<size_t>(100 * done), 99));
  return out.str().substr(0, out.str().find(']') + 1);
}

}  // namespace

Progress::Progress(std::string label)
    : label_(std::move(label)), on_terminal_(::isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { Clear(); }

void Progress::Update(double done, const std::function<std::string()>& detail) {
  if (since_shown_.Seconds() < (on_terminal_ ? kSecondsBetweenBars : kSecondsBetweenLines)) return;
  since_shown_.Restart();
  std::string line = label_;
  if (done >= 0 && on_terminal_) line += ' ' + Bar(done);
  if (done >= 0) line += fmt::format(" {:3.0f}%", 100 * std::min(done, 1.0));
  line += "  " + detail();
  // With wrapping off, a line too long for the terminal cannot leave a trail.
  line = on_terminal_ ? "\r\x1b[?7l" + line + "\x1b[K\x1b[?7h" : line + '\n';
  std::fputs(line.c_str(), stderr);
  showing_ = on_terminal_;
}

void Progress::Clear() {
  if (std::exchange(showing_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace alea::cli
