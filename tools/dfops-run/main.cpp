//===- main.cpp - The entry point of dfops-run ----------------------------===//

#include "../Common/Tool.h"

int main(int argc, char **argv) {
  return mlir::dfops::runOnLargeStack(
      [&] { return mlir::dfops::runMain(argc, argv); });
}
