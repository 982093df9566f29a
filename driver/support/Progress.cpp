#include "driver/support/Progress.h"

#include "driver/support/Files.h"
#include "driver/support/Printable.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <array>
#include <atomic>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace amdgpulint {
namespace {

/// In memory that parent and children share. Two children that write at once garble it, but only
/// until the next write.
using Message = std::array<std::atomic<char>, 80>;
Message *LatestActivity = nullptr;

constexpr llvm::StringLiteral ClearLine = "\r\033[K";

size_t terminalWidth() {
  winsize Size = {};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &Size) == 0 && Size.ws_col ? Size.ws_col : 80;
}

} // namespace

void reportProgress(const llvm::Twine &Activity) {
  if (!LatestActivity)
    return;
  std::string Text = Activity.str();
  Text.resize(LatestActivity->size());
  llvm::copy(Text, LatestActivity->begin());
}

ProgressLine::ProgressLine() : NextShown(std::chrono::steady_clock::now() + 1s) {
  if (!llvm::sys::Process::StandardErrIsDisplayed() || llvm::sys::Process::GetEnv("TERM") == "dumb")
    return;
  void *Shared =
      mmap(nullptr, sizeof(Message), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared != MAP_FAILED)
    LatestActivity = new (Shared) Message;
}

ProgressLine::~ProgressLine() {
  erase();
  if (LatestActivity)
    munmap(std::exchange(LatestActivity, nullptr), sizeof(Message));
}

void ProgressLine::show(size_t Done, size_t Total, llvm::StringRef Path) {
  auto Now = std::chrono::steady_clock::now();
  if (!LatestActivity || Now < NextShown)
    return;
  NextShown = Now + 100ms;
  std::string Activity(LatestActivity->begin(), llvm::find(*LatestActivity, '\0'));
  std::string Line =
      llvm::formatv("[{0}/{1}] {2}{3}{4}", Done, Total, llvm::sys::path::filename(Path),
                    Activity.empty() ? "" : ": ", Activity);
  tellUser(ClearLine + printable(printable(Line).substr(0, terminalWidth() - 1)));
  Visible = true;
}

void ProgressLine::erase() {
  if (std::exchange(Visible, false))
    tellUser(ClearLine);
}

} // namespace amdgpulint
