"""`%run FILE [FLAG]...`: dfops-run, with all of its output on standard output.

It checks for leaks, and that nothing changes without the optimiser, after upstream's passes and a
trip through text and bytecode, or with an emulated GPU as the default device. A nonzero exit status
is printed as a last line, `exit N`.
"""

import subprocess
import sys
import tempfile

UPSTREAM_PASSES = ["--canonicalize", "--cse", "--inline", "--loop-invariant-code-motion"]
LEAKED = 23


def run(path, *flags):
    command = ["dfops-run-leak-checked", path, *flags, *sys.argv[2:]]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == LEAKED or done.returncode < 0:
        sys.exit(f"{path}: status {done.returncode}\n{done.stderr}")
    return done


def summarise(done):
    """Without the messages of errors, whose locations differ."""
    lines = [line.split(',"message"')[0] for line in done.stdout.splitlines()]
    return done.returncode, lines


# The verifier runs after each pass here, and not in dfops-run.
subprocess.run(["dfops-opt", sys.argv[1], "--dfops-lower-to-llvm", "-o", "/dev/null"], check=True)
plain = run(sys.argv[1])
with tempfile.NamedTemporaryFile(suffix=".mlirbc") as transformed:
    text = subprocess.check_output(["dfops-opt", sys.argv[1], *UPSTREAM_PASSES])
    subprocess.run(["dfops-opt", "--emit-bytecode", "-o", transformed.name], input=text, check=True)
    other = run(transformed.name, "--no-optimize")
if summarise(plain) != summarise(other):
    sys.exit(f"the passes changed the result:\n{plain.stdout}\n{other.stdout}{other.stderr}")
if not any(flag.startswith("--gpu") for flag in sys.argv):
    on_gpu = run(sys.argv[1], "--gpu=emulated", "--default-device=gpu:0")
    if summarise(plain) != summarise(on_gpu):
        sys.exit(f"a GPU changed the result:\n{plain.stdout}\n{on_gpu.stdout}{on_gpu.stderr}")
print(plain.stdout + plain.stderr, end="")
if plain.returncode:
    print(f"exit {plain.returncode}")
