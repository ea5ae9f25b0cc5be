"""Signals, feeders that end, and the end of the interpreter."""

import _thread
import os
import signal
import subprocess
import sys
import textwrap
import threading
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dfops
from dfops.errors import AbortedError

warnings.simplefilter("ignore", dfops.CompileWarning)
PATH = Path(__file__).with_name("waits.mlir")
PROGRAM = dfops.load(PATH)
STEPS = ("take", "spin", "join")


def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)


def run_script(script):
    start = f"""
        import atexit, os, threading, dfops
        session = dfops.Session()
        run = session.load(dfops.load({str(PATH)!r})).run
    """
    code = textwrap.dedent(start) + textwrap.dedent(script)
    return subprocess.check_output([sys.executable, "-Wignore", "-c", code])


class Tests(unittest.TestCase):
    def setUp(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self.session = dfops.Session()
        self.run_step = self.session.load(PROGRAM).run
        self.session.variable("flag").assign(0)

    def once_started(self, action, then_end=False):
        """Unless `then_end`, the thread lives on, as a possible feeder."""
        done = threading.Event()

        def act():
            self.session.queue("started").dequeue()
            action()
            if not then_end:
                done.wait()

        thread = threading.Thread(target=act)
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(done.set)

    def test_ctrl_c_ends_a_wait_and_a_loop(self):
        for step in STEPS:
            for interrupt in (press_ctrl_c, _thread.interrupt_main):
                self.once_started(interrupt)
                self.assertRaises(KeyboardInterrupt, self.run_step, step)
                self.assertEqual(self.run_step("echo", 7), [7])

    def test_handler_that_does_not_raise_leaves_the_call_running(self):
        signal.signal(signal.SIGINT, lambda *_: self.session.queue("food").enqueue(5))
        self.once_started(press_ctrl_c)
        self.assertEqual(self.run_step("take"), [5])
        signal.signal(signal.SIGINT, lambda *_: self.session.variable("flag").assign(6))
        for step in ("spin", "join"):
            self.session.variable("flag").assign(0)
            self.once_started(press_ctrl_c)
            self.assertEqual(self.run_step(step), [6])

    def test_any_signal_may_raise(self):
        signal.signal(signal.SIGUSR1, lambda *_: sys.exit(3))
        self.once_started(lambda: os.kill(os.getpid(), signal.SIGUSR1))
        self.assertRaises(SystemExit, self.run_step, "spin")

    def test_hail_of_ctrl_cs(self):
        """Each call must end by one. The handler raises only within the `try`."""

        def interrupt(_, frame):
            while frame and frame.f_code is not attempt.__code__:
                frame = frame.f_back
            if frame:
                raise KeyboardInterrupt

        def attempt(work):
            while True:
                work()

        def hail():
            while not done.wait(0.0002):
                press_ctrl_c()

        works = [lambda step=step: self.run_step(step) for step in STEPS]
        works += [lambda: self.run_step("echo", 1.0), lambda: dfops.Session().load(PROGRAM)]
        done, thread = threading.Event(), threading.Thread(target=hail)
        signal.signal(signal.SIGINT, interrupt)
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(done.set)
        for work in works * 10 * int(os.environ.get("DFOPS_EFFORT", 1)):
            self.assertRaises(KeyboardInterrupt, attempt, work)
        self.session.queue("food").enqueue(4)
        self.assertEqual(self.run_step("take"), [4])

    def test_wait_is_aborted_when_the_last_feeder_ends(self):
        self.once_started(lambda: None, then_end=True)
        self.assertRaisesRegex(AbortedError, 'queue "food"', self.run_step, "take")

    def test_threads_that_all_wait_are_aborted(self):
        for session in (self.session, dfops.Session()):
            with ThreadPoolExecutor(1) as pool:
                other = pool.submit(session.load(PROGRAM).run, "take")
                self.assertRaises(AbortedError, self.run_step, "take")
                self.assertIsInstance(other.exception(), AbortedError)

    def test_feeder_that_waits_with_a_timeout_is_still_one(self):
        other = dfops.Session()
        other.load(PROGRAM)

        def feed():
            try:
                other.queue("food").dequeue(timeout_ms=100)
            except dfops.errors.DeadlineExceededError:
                self.session.queue("food").enqueue(8)

        self.once_started(feed, then_end=True)
        self.assertEqual(self.run_step("take"), [8])

    def test_child_of_a_fork_is_watched_too(self):
        self.run_step("echo", 1)
        if (child := os.fork()) == 0:
            try:
                signal.alarm(60)
                self.assertRaises(AbortedError, dfops.Session().load(PROGRAM).run, "take")
                os._exit(0)
            finally:
                os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_waits_are_aborted_as_the_interpreter_ends(self):
        script = """
            def starve(when, run=run, error=dfops.errors.AbortedError, write=os.write):
                try:
                    run("take")
                except error:
                    write(1, when)

            class Last:
                def __del__(self, starve=starve):
                    starve(b"3")

            threading.Thread(target=starve, args=[b"1"]).start()
            atexit.register(starve, b"2")
            last = Last()
        """
        self.assertEqual(run_script(script), b"123")

    def test_daemon_threads_may_be_in_calls_at_exit(self):
        script = """
            def repeat(*arguments):
                while True:
                    run(*arguments)

            for arguments in (["echo", 1], ["echo", 1.0], ["take"]):
                threading.Thread(target=repeat, args=arguments, daemon=True).start()
            session.queue("started").dequeue()
        """
        self.assertEqual(run_script(script), b"")


if __name__ == "__main__":
    unittest.main(warnings="ignore")
