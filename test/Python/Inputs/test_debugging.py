"""Checking, printing, drawing, exploring, replaying and tracing."""

import ast
import json
import os
import signal
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import dfops
from dfops import errors

warnings.simplefilter("ignore", dfops.CompileWarning)
WITHDRAW = Path(__file__).parents[3] / "examples/driver/withdraw.mlir"
BANK = dfops.load(WITHDRAW)
CYCLE = """
func.func private @both(%first: !dfops.mutex, %second: !dfops.mutex) {
  dfops.critical_section %first {
    dfops.critical_section %second {
    }
  }
  return
}
func.func @main() {
  %a = dfops.mutex "<a> & b"
  %b = dfops.mutex "b"
  %task = dfops.spawn {
    func.call @both(%a, %b) : (!dfops.mutex, !dfops.mutex) -> ()
  }
  func.call @both(%b, %a) : (!dfops.mutex, !dfops.mutex) -> ()
  dfops.join %task : !dfops.task
  return
}
"""
GRAPH = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "AddV2" input: "x" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
"""


class Tests(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_check_gives_what_the_tool_prints(self):
        path = self.folder / "cycle.mlir"
        path.write_text(CYCLE)
        [found] = dfops.check(path)
        self.assertEqual(found.severity, "warning")
        self.assertRegex(found.location, r"cycle.mlir:\d+:\d+$")
        self.assertIn("deadlock", found.message)
        tool = subprocess.run(["dfops-run", path, "--werror"], capture_output=True, text=True)
        [strict] = dfops.check(path, flags=["--werror"])
        self.assertEqual((strict.severity, str(strict)), ("error", tool.stderr.rstrip()))

    def test_check_of_clean_and_broken_sources(self):
        self.assertEqual(dfops.check("g.pbtxt", source=GRAPH, steps=["y:0"]), [])
        [found] = dfops.check(source="\n nonsense")
        self.assertEqual((found.severity, found.location), ("error", "<source>:2:2"))
        [found] = dfops.check("g.pbtxt", source=GRAPH.replace("AddV2", "Lose"))
        self.assertEqual((found.severity, found.location), ("error", "y"))
        self.assertRaisesRegex(errors.InvalidArgumentError, "cannot read", dfops.check, "missing")
        self.assertRaises(errors.InvalidArgumentError, dfops.check, source="", flags=["--fast"])

    def test_program_prints_as_its_ir(self):
        printed = subprocess.check_output(["dfops-opt", WITHDRAW], text=True)
        self.assertEqual(str(BANK).strip(), printed.strip())
        self.assertEqual(repr(BANK), str(BANK))
        graph = dfops.compile(GRAPH, "g.pbtxt", steps=["y:0"])
        again = dfops.Session().load(dfops.compile(str(graph)))
        self.assertEqual(again.run("y:0", feeds={"x": 2}), [4])

    def test_lock_graph(self):
        program = dfops.compile(CYCLE)
        graph = program.lock_graph()
        self.assertEqual(graph.dot.count("color=red"), 2)
        self.assertEqual(program._repr_svg_(), graph._repr_svg_())
        self.assertIn('mutex "<a> & b"', ElementTree.fromstring(graph.svg()).itertext())
        with mock.patch.dict(os.environ, PATH=""):
            self.assertIsNone(program._repr_svg_())
            self.assertRaisesRegex(errors.FailedPreconditionError, "Graphviz", graph.svg)

    def test_explore_agrees_with_the_tool_and_replays(self):
        steps = [("main", 100, 70)]
        bad, good = outcomes = BANK.explore(200, steps)
        flags = ["--input=100", "--input=70", "--explore=200", "--json"]
        tool = subprocess.run(["dfops-run", WITHDRAW, *flags], capture_output=True, text=True)
        lines = map(json.loads, tool.stdout.splitlines())
        self.assertEqual(
            [(outcome.schedules, outcome.seed) for outcome in outcomes],
            [(line["schedules"], int(line["seed"])) for line in lines],
        )
        self.assertEqual((bad.failed, good.failed), (True, False))
        self.assertEqual((good.run.results, good.run.error), ([[30]], None))
        self.assertIsInstance(bad.run.error, errors.InvalidArgumentError)
        again = BANK.replay(bad.seed, steps)
        self.assertEqual(again.error.message, "overdrawn")
        self.assertEqual(again.interleaving, bad.run.interleaving)
        self.assertTrue(any("dfops.read %" in event.text for event in again.interleaving))
        self.assertEqual(len(BANK.replay(bad.seed, steps * 2).results), 1)
        self.assertEqual(len(BANK.replay(bad.seed, steps * 2, keep_going=True).results), 2)

    def test_all_schedules_are_explored(self):
        found = BANK.explore_all([("main", 100, 70)])
        self.assertEqual((found.passed, found.gap), (False, ""))
        again = BANK.replay(found.outcomes[0].seed, [("main", 100, 70)])
        self.assertEqual(again.error.message, "overdrawn")
        self.assertTrue(BANK.explore_all([("main", 100, 10)]).passed)
        self.assertFalse(BANK.explore_all([("main", 100, 10)], max_schedules=1).passed)

    def test_graph_is_explored_with_its_steps_and_feeds(self):
        graph = dfops.compile(GRAPH, "g.pbtxt", steps=["y:0"])
        [outcome] = graph.explore(3, feeds={"x": 4})
        self.assertEqual(outcome.run.results, [[8]])
        self.assertRaisesRegex(errors.InvalidArgumentError, "feed for 'x:0'", graph.explore, 3)

    def test_trace(self):
        path, steps = self.folder / "trace.json", [("main", 100, 10)]
        for seed in (None, 1):
            self.assertEqual(BANK.trace(path, steps, seed=seed).error, None)
            names = [event.get("name") for event in json.loads(path.read_text())]
            self.assertIn("main", names)
        for wrong in (self.folder, "/dev/full"):
            self.assertRaises(errors.InvalidArgumentError, BANK.trace, wrong, steps)

    def test_bad_requests(self):
        steps = [("main", 100, 70)]
        self.assertRaises(errors.InvalidArgumentError, BANK.explore, 0, steps)
        self.assertRaises(errors.InvalidArgumentError, BANK.replay, -1, steps)
        self.assertRaises(errors.InvalidArgumentError, BANK.explore, 1, [("main", 0.5, 1)])
        self.assertRaises(errors.InvalidArgumentError, BANK.explore, 1, [("main", [1], 1)])
        self.assertRaises(errors.NotFoundError, BANK.explore, 1, ["lose"])
        self.assertRaises(TypeError, BANK.explore, 1, "main")

    def test_signal_ends_an_exploration(self):
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        BANK.explore(1, [("main", 100, 70)])
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        self.assertRaises(KeyboardInterrupt, BANK.explore, 2**32 - 1, [("main", 100, 70)])

    def test_stub_names_what_the_extension_has(self):
        def declared(scope):
            return {getattr(node, "name", None) or node.target.id for node in scope}

        def offered(scope):
            return {name for name in vars(scope) if not name.startswith("_")}

        stub = ast.parse(Path(dfops.__file__).with_name("_native.pyi").read_text()).body
        stub = [node for node in stub if not isinstance(node, ast.Import | ast.ImportFrom)]
        self.assertEqual(declared(stub), offered(dfops._native))
        for node in stub:
            if isinstance(node, ast.ClassDef):
                methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
                kind = getattr(dfops._native, node.name)
                self.assertEqual(declared(methods) - {"__init__"}, offered(kind))


if __name__ == "__main__":
    unittest.main(warnings="ignore")
