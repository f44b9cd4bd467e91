#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <iostream>
#include <mutex>

#include "base/text.h"

namespace ostraca {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a signal handler sets it.
std::atomic<bool> interrupted = false;

std::string FormatDuration(std::chrono::duration<double> left) {
  if (left < 100s) return fmt::format("{:.0f} s", left / 1s);
  if (left < 100min) return fmt::format("{:.0f} min", left / 1min);
  return fmt::format("{:.1f} h", left / 1h);
}

class ProgressLine {
 public:
  static ProgressLine& Instance() {
    static ProgressLine line;
    return line;
  }

  void Update(std::string_view stage, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (stage != stage_) {
      stage_ = stage;
      stage_start_ = now;
      next_ = now + 1s;
    }
    if (now < next_) return;
    next_ = now + (is_terminal_ ? 100ms : 10s);
    std::string text = stage_;
    if (total > 0) text += fmt::format(": {} of {}", done, total);
    if (done > 0 && done < total) {
      const double left_per_done = static_cast<double>(total - done) / static_cast<double>(done);
      text += fmt::format(", about {} left", FormatDuration((now - stage_start_) * left_per_done));
    }
    std::cerr << (is_terminal_ ? "\r\033[K" + text : text + "\n");
    is_showing_ = is_terminal_;
  }

  void Clear() {
    const std::scoped_lock lock(mutex_);
    if (is_showing_) std::cerr << "\r\033[K";
    is_showing_ = false;
  }

 private:
  std::mutex mutex_;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_showing_ = false;
  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point next_;
};

}  // namespace

void CatchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

TaskContext TerminalContext(int threads) {
  return {threads, [](auto... progress) { ProgressLine::Instance().Update(progress...); },
          [] { return interrupted.load(); }};
}

void ClearProgress() { ProgressLine::Instance().Clear(); }

void PrintError(std::string_view message) {
  ClearProgress();
  std::cerr << fmt::format("ostraca: {}\n", Printable(message));
}

void PrintErrorLines(const std::vector<std::string>& messages) {
  for (std::size_t i = 0; i < std::min(messages.size(), kMaxShown); ++i) PrintError(messages[i]);
  if (messages.size() > kMaxShown)
    PrintError(fmt::format("and {} more", messages.size() - kMaxShown));
}

}  // namespace ostraca
