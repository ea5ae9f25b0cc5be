//===- Progress.cpp - Showing that a long wait goes on --------------------===//

#include "Progress.h"

#include <cstdio>
#include <unistd.h>

using namespace mlir::dfops;

Progress::Progress(std::string first) : stage(std::move(first)) {
  if (isatty(STDERR_FILENO))
    display = std::thread(&Progress::show, this);
}

void Progress::begin(std::string next) {
  std::lock_guard guard(lock);
  stage = std::move(next);
}

void Progress::end() {
  begin("");
  ended.notify_one();
  if (display.joinable())
    display.join();
}

void Progress::show() {
  std::unique_lock guard(lock);
  int seconds = 0;
  // The cursor goes back, so that a diagnostic overwrites the line.
  while (!ended.wait_for(guard, std::chrono::seconds(1),
                         [&] { return stage.empty(); }))
    std::fprintf(stderr, "\033[K%s: %d s\r", stage.c_str(), ++seconds);
  if (seconds > 0)
    std::fputs("\033[K", stderr);
}
