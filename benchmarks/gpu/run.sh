#!/usr/bin/env bash
# Runs the packed tests on this machine's GPU, and then, unless --tests-only, the benchmarks.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

failed=0
for expected in *.expected; do
  name=${expected%.expected}
  if timeout 120 "./$name" | diff "$expected" -; then echo "PASS $name"; else echo "FAIL $name" && failed=1; fi
done
[[ ${1:-} != --tests-only ]] || exit $failed

echo '| Microseconds per round | DfOps | CUDA | DfOps / CUDA |'
echo '| --- | --- | --- | --- |'
for workload in dense_update scatter_add count_up_to row_sums product convolution; do
  ours=$(./workloads $workload $((1 << 26)) 100)
  theirs=$(./baseline $workload $((1 << 26)) 100)
  [[ ${ours% *} == "${theirs% *}" ]] || { echo "the checksums of $workload differ: $ours, $theirs" && failed=1; }
  echo "$workload ${ours#* } ${theirs#* }" | awk '{ printf "| %s | %.0f | %.0f | %.2f |\n", $1, $2, $3, $2 / $3 }'
done
exit $failed
