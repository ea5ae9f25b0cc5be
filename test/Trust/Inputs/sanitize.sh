#!/usr/bin/env bash
# sanitize.sh CXX BUILD_DIR ASan|TSan PROGRAM OUT: runs Inject.cpp on the program, with the runtime
# and the generated code both instrumented.
set -euo pipefail
cxx=$1 build=$2 sanitizer=$3 program=$4 out=$5
case $sanitizer in
ASan) attribute=sanitize_address flag=-fsanitize=address,undefined ;;
TSan) attribute=sanitize_thread flag=-fsanitize=thread ;;
esac
# A sanitizer leaves alone the functions that lack its attribute.
dfops-opt "$program" --dfops-optimize --dfops-lower-to-llvm=observe | mlir-translate --mlir-to-llvmir |
  opt -passes=forceattrs -force-attribute=$attribute -o "$out.bc"
"$cxx" -O1 $flag -fno-sanitize-link-c++-runtime -Wno-override-module -fuse-ld=lld "$out.bc" \
  "$build/lib/libInject$sanitizer.a" "$build/lib/libDfOpsRuntime$sanitizer.a" \
  -l:libleveldb.a -l:libsnappy.a -l:libfarmhash.a -l:libboost_context.a -l:libpcre2-8.a -o "$out"
exec "$out"
