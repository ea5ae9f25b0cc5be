"""Makes each case a lit test."""

import argparse
from pathlib import Path

import lit.formats
import lit.Test

import run


class ConformanceCase(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        if test.config.unsupported:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "only in the long run")
        tools = Path(test.config.dfops_build) / "bin"
        direct = (tools / "dfops-run-leak-checked", [])
        ir_runner = Path(__file__).with_name("ir_runner.py")
        through_ir = (ir_runner, [f"--tools={tools}", "--no-optimize"])
        on_gpu = (direct[0], ["--default-device=gpu:0", "--gpu=emulated"])
        for runner, arguments in (direct, through_ir, on_gpu):
            options = argparse.Namespace(
                runner=str(runner), runner_arg=arguments, repeat=1, timeout=120
            )
            if report := run.run_case(Path(test.getSourcePath()), options):
                return lit.Test.Result(lit.Test.FAIL, report)
        return lit.Test.Result(lit.Test.PASS, "")
