"""Times --explore and --trace on small programs, and draws a trace."""

import subprocess
import time

import timeline
from measure import HERE, Setup, execute, print_table, spell

SCHEDULES = 2000


def search_seconds(setup: Setup, schedules: int) -> float:
    """The search is cut short, and so the tool's exit status is 1."""
    command = [str(setup.tools / "dfops-run"), str(HERE / "sections.mlir"), "--explore=all"]
    times = []
    for _ in range(setup.repeats):
        start = time.perf_counter()
        done = subprocess.run([*command, f"--max-schedules={schedules}"], capture_output=True)
        times.append(time.perf_counter() - start)
        if b"but there are more" not in done.stdout:
            raise RuntimeError(done.stdout + done.stderr)
    return min(times)


def report(setup: Setup) -> None:
    def seconds(*flags: str) -> float:
        command = [str(HERE / "contention.mlir"), "--step=queue", *flags]
        runs = range(setup.repeats)
        return min(execute(setup.tools / "dfops-run", *command).seconds for _ in runs)

    small = ["--input=4", "--input=20"]
    exploring = seconds(*small, f"--explore={SCHEDULES + 1}") - seconds(*small, "--explore=1")
    most = 25 * SCHEDULES
    searching = search_seconds(setup, most + 1) - search_seconds(setup, 1)
    large = ["--input=2", "--input=200000"]
    tracing = seconds(*large, f"--trace={setup.scratch / 'trace.json'}") - seconds(*large)
    row = [spell(SCHEDULES / exploring), spell(most / searching), spell(tracing / 400_000 * 1e9)]
    print_table(["Random schedules a second", "Distinct ones", "ns for a traced queue op"], [row])

    trace, picture = setup.scratch / "trace.json", setup.tools.parent / "trace.svg"
    example = HERE.parent / "examples/parameter_server.mlir"
    execute(setup.tools / "dfops-run", example, f"--trace={trace}")
    timeline.draw(trace, picture)
    print(f"\nThe picture is in {picture}")
