"""Runs every suite with lit, and ends with one line: N passed, M failed.

Usage: run_tests.py BUILD_DIR [LIT FLAG]...
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

build = Path(sys.argv[1]).resolve()
lit = Path((build / "test/llvm-tools-dir").read_text().strip()) / "lit"
report = build / "test/report.json"
report.unlink(missing_ok=True)
timeout = 600 * int(os.environ.get("DFOPS_EFFORT", "1"))
flags = ["-sv", f"--timeout={timeout}", f"--output={report}", *sys.argv[2:]]
status = subprocess.call([sys.executable, lit, *flags, build / "test"])

tests = json.loads(report.read_text())["tests"] if report.exists() else []
codes = Counter(test["code"] for test in tests if test["code"] != "EXCLUDED")
passed, skipped = codes["PASS"], codes["UNSUPPORTED"] + codes["SKIPPED"]
failed = codes.total() - passed - skipped
print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
sys.exit(status)
