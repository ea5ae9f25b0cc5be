"""Times --explore and --trace on small programs, and draws a trace."""

import timeline
from measure import HERE, Setup, execute, print_table, spell

SCHEDULES = 2000


def report(setup: Setup) -> None:
    def seconds(*flags: str) -> float:
        command = [str(HERE / "contention.mlir"), "--step=queue", *flags]
        runs = range(setup.repeats)
        return min(execute(setup.tools / "dfops-run", *command).seconds for _ in runs)

    small = ["--input=4", "--input=20"]
    exploring = seconds(*small, f"--explore={SCHEDULES + 1}") - seconds(*small, "--explore=1")
    large = ["--input=2", "--input=200000"]
    tracing = seconds(*large, f"--trace={setup.scratch / 'trace.json'}") - seconds(*large)
    row = [spell(SCHEDULES / exploring), spell(tracing / 400_000 * 1e9)]
    print_table(["Schedules a second", "ns that a trace adds to a queue op"], [row])

    trace, picture = setup.scratch / "trace.json", setup.tools.parent / "trace.svg"
    example = HERE.parent / "examples/parameter_server.mlir"
    execute(setup.tools / "dfops-run", example, f"--trace={trace}")
    timeline.draw(trace, picture)
    print(f"\nThe picture is in {picture}")
