//===- Progress.h - Showing that a long wait goes on ----------------------===//

#ifndef DFOPS_TOOLS_COMMON_PROGRESS_H
#define DFOPS_TOOLS_COMMON_PROGRESS_H

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace mlir::dfops {

/// On a terminal, and from the first second on, shows the stage and the time.
class Progress {
public:
  explicit Progress(std::string first);
  ~Progress() { end(); }

  void begin(std::string next);
  /// Clears the line.
  void end();

private:
  void show();

  std::mutex lock;
  std::condition_variable ended;
  /// Empty at the end.
  std::string stage;
  std::thread display;
};

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_COMMON_PROGRESS_H
