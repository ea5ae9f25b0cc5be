"""SavedModels and checkpoints from Python."""

import os
import signal
import tempfile
import threading
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import dfops
from dfops import errors

warnings.simplefilter("ignore", dfops.CompileWarning)
HERE = Path(__file__).parent
TRAINER = dfops.load(HERE / "sliced_trainer")
X = np.float32([[1, 2, 3], [0, -1, 0.5]])
WAITS = dfops.compile("""
func.func @wait() {
  %one = arith.constant 1 : i64
  %started = dfops.queue "started" : !dfops.queue<[i64]>
  dfops.enqueue %started, %one : !dfops.queue<[i64]>
  %food = dfops.queue "food" : !dfops.queue<[i64]>
  %x = dfops.dequeue %food : !dfops.queue<[i64]>
  %v = dfops.var_handle "last" : !dfops.var<i64>
  dfops.assign %v, %x : !dfops.var<i64>
  return
}
func.func @hold() {
  %m = dfops.mutex "gate"
  dfops.critical_section %m {
    func.call @wait() : () -> ()
  }
  return
}
""")


class Tests(unittest.TestCase):
    def setUp(self):
        self.prefix = Path(self.enterContext(tempfile.TemporaryDirectory()), "run", "state")
        self.pool = self.enterContext(ThreadPoolExecutor(4))

    def test_a_signature_names_its_inputs_and_outputs(self):
        (train,) = dfops.SavedModel(TRAINER).signatures.values()
        self.assertEqual(repr(train), "<dfops.Signature train(unused, x) -> (loss, step)>")
        with self.assertRaisesRegex(
            errors.InvalidArgumentError, r"\(unused, x\) .* given \(x, y\)"
        ):
            train(x=X, y=0)
        with self.assertRaisesRegex(errors.InvalidArgumentError, "one without a name"):
            train(X, unused=0)

    def test_the_only_input_needs_no_name(self):
        see = dfops.load_saved_model(HERE / "vocabulary").signatures["see"]
        self.assertEqual(see(["green", "pink"])["id"].tolist(), [1, -1])

    def test_what_cannot_be_loaded_is_named(self):
        with self.assertRaisesRegex(errors.InvalidArgumentError, "ReadFile is not supported"):
            dfops.load_saved_model(HERE / "sliced_trainer", signatures=["leak"])
        with self.assertRaisesRegex(errors.InvalidArgumentError, "no graph with the tags 'a,b'"):
            dfops.load_saved_model(HERE / "version_one", ["b", "a"])
        with self.assertRaisesRegex(errors.InvalidArgumentError, "no saved_model.pb"):
            dfops.load_saved_model(HERE)
        with self.assertRaisesRegex(errors.InvalidArgumentError, "is not a SavedModel"):
            dfops.load_saved_model(HERE / "../../../examples/counter.pbtxt")

    def test_threads_share_one_model_and_save_it_meanwhile(self):
        model = dfops.SavedModel(TRAINER)

        def work(turn):
            if turn % 20 == 0:
                model.save_checkpoint(self.prefix)
            return model.signatures["train"](x=X, unused=0)["step"]

        list(self.pool.map(work, range(200)))
        self.assertEqual(work(1), 201)

    def test_a_model_is_a_program(self):
        feeds = {"x": X, "unused": 0}
        self.assertEqual(dfops.Session().load(TRAINER).run("train", feeds=feeds)[1], 1)
        self.assertEqual(TRAINER.replay(1, ["train", "train"], feeds=feeds).results[1][1], 2)

    def test_a_missing_checkpoint(self):
        with self.assertRaisesRegex(errors.NotFoundError, "state.index"):
            dfops.SavedModel(TRAINER).restore_checkpoint(self.prefix)

    def test_a_save_that_waits_for_a_mutex_times_out_or_is_interrupted(self):
        session = dfops.Session()
        holder = self.pool.submit(session.load(WAITS).run, "hold")
        session.queue("started").dequeue()
        with self.assertRaisesRegex(errors.DeadlineExceededError, 'mutex "gate"'):
            session.save_checkpoint(self.prefix, timeout_ms=30)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with self.assertRaises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            session.save_checkpoint(self.prefix)
        session.cancel()
        self.assertIsInstance(holder.exception(), errors.CancelledError)
        session.save_checkpoint(self.prefix)

    def test_a_signal_handler_saves_during_a_call(self):
        session = dfops.Session()
        run = session.load(WAITS).run
        session.variable("last").assign(5)
        ended = threading.Event()

        def save(*_):
            session.save_checkpoint(self.prefix)
            session.queue("food").enqueue(6)

        def preempt():
            session.queue("started").dequeue()
            os.kill(os.getpid(), signal.SIGTERM)
            ended.wait()

        signal.signal(signal.SIGTERM, save)
        self.addCleanup(ended.set)
        self.pool.submit(preempt)
        run("wait")
        self.assertEqual(session.variable("last").read(), 6)
        session.restore_checkpoint(self.prefix)
        self.assertEqual(session.variable("last").read(), 5)


unittest.main()
