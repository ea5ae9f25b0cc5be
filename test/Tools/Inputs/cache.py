import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = """
func.func @main(%x: i64) -> i64 {
  %n = arith.constant NUMBER : i64
  %r = arith.divsi %n, %x : i64
  return %r : i64
}
"""
RACY = """
func.func @main() {
  %v = dfops.var_handle "v" : !dfops.var<i64>
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : index
  dfops.assign %v, %one : !dfops.var<i64>
  dfops.parallel %i in %two {
    %old = dfops.read %v : !dfops.var<i64>
    %new = arith.addi %old, %one : i64
    dfops.assign %v, %new : !dfops.var<i64>
  }
  return
}
"""


class Cache(unittest.TestCase):
    def setUp(self):
        self.home = Path(tempfile.mkdtemp(dir=".")).resolve()
        self.folder, self.program = self.home / "cache/dfops", self.home / "p.mlir"
        self.write(42)

    def write(self, number, before=""):
        self.program.write_text(before + PROGRAM.replace("NUMBER", str(number)))

    def start(self, *flags, cache=None):
        places = {"XDG_CACHE_HOME": str(self.home / "cache") if cache is None else cache}
        return subprocess.Popen(
            ["dfops-run", self.program, *flags],
            env=os.environ | places | {"HOME": str(self.home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run_tool(self, *flags, **options):
        return self.start(*flags, **options).communicate()[0]

    def expect(self, number, *flags, **options):
        self.assertEqual(self.run_tool("--input=1", *flags, **options), f"{number} : i64\n")

    def entries(self):
        """A file that is written again has another inode."""
        return {path: path.stat().st_ino for path in self.folder.glob("*")}

    def test_a_second_run_writes_nothing(self):
        self.expect(42)
        first = self.entries()
        self.assertEqual(len(first), 1)
        self.expect(42)
        self.assertEqual(self.entries(), first)
        self.assertEqual({path.stat().st_mode & 0o77 for path in [self.folder, *first]}, {0})

    def test_the_program_its_lines_and_the_flags_are_in_the_key(self):
        self.assertIn("p.mlir:4:", self.run_tool("--input=0"))
        self.write(42, before="\n")
        self.assertIn("p.mlir:5:", self.run_tool("--input=0"))
        self.write(43)
        self.expect(43)
        self.expect(43, "--no-optimize")
        self.assertEqual(len(self.entries()), 4)

    def test_damage_is_repaired(self):
        self.write(7)
        self.expect(7)
        (path,) = self.entries()
        other = path.read_bytes()
        path.unlink()
        self.write(42)
        self.expect(42)
        (path,) = self.entries()
        whole = path.read_bytes()
        flipped = whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]
        for damaged in b"", whole[:70], whole[:-1], flipped, other:
            path.write_bytes(damaged)
            self.expect(42)
            self.assertEqual(path.read_bytes(), whole)

    def test_warnings_come_again(self):
        self.program.write_text(RACY)
        first = self.run_tool()
        self.assertIn("warning", first)
        self.assertEqual(self.run_tool(), first)
        self.assertIn("error", self.run_tool("--werror"))

    def test_processes_may_share_it(self):
        for process in [self.start("--input=1") for _ in range(4)]:
            self.assertEqual(process.communicate()[0], "42 : i64\n")
        self.assertEqual(len(self.entries()), 1)

    def test_it_is_skipped(self):
        self.expect(42, "--no-cache")
        self.expect(42, cache=str(self.program))
        self.assertFalse(self.folder.exists())
        self.folder.mkdir(parents=True)
        self.folder.chmod(0o777)
        self.expect(42)
        self.assertEqual(self.entries(), {})

    def test_a_relative_folder_is_not_used(self):
        os.chdir(self.home)
        for cache in "", "cache":
            self.expect(42, cache=cache)
        self.assertEqual(list(self.home.rglob("*.code")), [])

    def test_the_oldest_go(self):
        self.folder.mkdir(parents=True, mode=0o700)
        for age, name in enumerate(["newer", "older"]):
            path = self.folder / f"{name}.code"
            path.touch()
            os.truncate(path, 300 << 20)
            os.utime(path, (1000 - age, 1000 - age))
        self.expect(42)
        self.assertEqual({path.stem for path in self.entries()} & {"newer", "older"}, {"newer"})
        (self.folder / "newer.code").unlink()


unittest.main()
