"""Replays each model's recorded calls, going through a checkpoint and a new session half-way."""

import json
import sys
import tempfile
import warnings
from pathlib import Path

import dfops
import numpy as np

warnings.simplefilter("ignore", dfops.CompileWarning)


def decode(arrays):
    return {name: np.array(array["data"], array["dtype"]) for name, array in arrays.items()}


def replay(folder, scratch):
    calls = [json.loads(line) for line in (folder / "calls.jsonl").read_text().splitlines()]
    model = dfops.load_saved_model(folder)
    for number, call in enumerate(calls):
        if number == len(calls) // 2:
            model.save_checkpoint(scratch / folder.name)
            model = dfops.SavedModel(model.program)
            model.restore_checkpoint(scratch / folder.name)
        outputs = model.signatures[call["step"]](**decode(call["inputs"]))
        recorded = decode(call["outputs"])
        assert outputs.keys() == recorded.keys()
        for name, wanted in recorded.items():
            if wanted.dtype.kind == "S":
                assert outputs[name].tolist() == wanted.tolist()
            else:
                assert (outputs[name].dtype, outputs[name].shape) == (wanted.dtype, wanted.shape)
                np.testing.assert_allclose(outputs[name], wanted, rtol=1e-4, atol=1e-5)
    print(folder.name, "holds")


with tempfile.TemporaryDirectory() as scratch:
    for name in sys.argv[1:]:
        replay(Path(name), Path(scratch))
