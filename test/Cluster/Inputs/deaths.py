"""deaths.py PROGRAM FOLDER MPIRUN...: kills each rank in turn, and resumes from the checkpoint."""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

program, folder, mpirun = sys.argv[1], Path(sys.argv[2]), sys.argv[3:]
HOSTS = ["/job:ps/task:0", "/job:worker/task:0", "/job:worker/task:1"]
RUN = ["dfops-run", program, "--cluster=ps:1,worker:2"]
STATE = f"{folder}/state"
chance = random.Random(int(os.environ["DFOPS_SEED"]))


def work(n):
    return ["--step=work", "--input=2", f"--input={n}"]


def totals(launcher, *flags):
    command = [*launcher, *RUN, *flags, "--step=totals", "--input=2"]
    lines = subprocess.check_output(command, text=True).splitlines()
    server, workers = (int(line.split()[0]) for line in lines)
    assert server == workers, lines
    return server


def is_alive(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def kill(rank, n):
    """Returns what the job wrote."""
    note_pid = ["bash", "-c", f'echo $$ > {folder}/$OMPI_COMM_WORLD_RANK; exec "$@"', "-"]
    command = [*mpirun, "3", *note_pid, *RUN, f"--restore={STATE}", *work(n), f"--save={STATE}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        next(line for line in job.stderr if "working" in line)
        pids = [int((folder / str(each)).read_text()) for each in range(3)]
        time.sleep(chance.uniform(0, 0.01))
        if is_alive(pids[rank]):
            os.kill(pids[rank], signal.SIGKILL)
        output = job.stderr.read()
    deadline = time.monotonic() + 30
    while any(map(is_alive, pids)):
        assert time.monotonic() < deadline, "a process is left"
    return output


folder.mkdir()
total = totals([*mpirun, "3"], "--step=start", "--input=2", *work(50), f"--save={STATE}")
assert total == 100
for rank, host in enumerate(HOSTS):
    output = kill(rank, 2**60)
    assert f"error: unavailable: the cluster has lost {host}\n" in output, (host, output)
# These may die while they save. One process reads what three wrote.
for _ in range(int(os.environ["DFOPS_EFFORT"])):
    kill(chance.randrange(3), 10)
    before, total = total, totals([], f"--restore={STATE}")
    assert total in (before, before + 20), (before, total)
assert totals([*mpirun, "3"], f"--restore={STATE}", *work(7)) == total + 14
