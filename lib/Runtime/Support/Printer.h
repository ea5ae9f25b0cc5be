//===- Printer.h - Where a session's output goes --------------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_PRINTER_H
#define DFOPS_LIB_RUNTIME_SUPPORT_PRINTER_H

#include "Format.h"

#include <cstdio>

namespace dfops::runtime {

struct Printer {
  /// One write, so that the lines of different tasks do not mix.
  void write(std::string_view line) const {
    if (sink)
      sink(context, toDfOpsString(line));
    else
      std::fwrite(line.begin(), 1, line.size(), stderr);
  }

  DfOpsTextSink sink = nullptr;
  void *context = nullptr;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SUPPORT_PRINTER_H
