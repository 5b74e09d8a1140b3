"""How time and memory grow with ten times the side, the obstacles and the moves, beside the A*.

Prints a Markdown table, and draws it with --plot.
"""

import argparse
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory

from compare import Row, Stopwatch, print_table
from matplotlib.figure import Figure

from vectorrally._bench.suite.families import FAMILIES, family_course
from vectorrally._game.formats.document import to_json

SERIES = {
    "paper": ("side, one wall to go round", [1, 10, 100, 1000]),
    "forest": ("side, 40 obstacles", [100, 1000, 10_000]),
    "thicket": ("obstacles, side 1,000", [40, 400, 4000]),
    "slalom": ("moves, about 7 a wall", [2, 20, 200]),
}


def plot(rows: dict[str, list[Row]], file: Path) -> None:
    figure = Figure(figsize=(11, 5.5), layout="constrained")
    panels = figure.subplots(2, len(SERIES), sharex="col", sharey="row")
    for (times, memory), (family, (title, sizes)) in zip(panels.T, SERIES.items(), strict=True):
        for label, side, colour in ("vectorrally", "ours", "C0"), ("C++ A*", "theirs", "C1"):
            timings = [getattr(row, side) for row in rows[family]]
            fills = [colour if timing.solved else "white" for timing in timings]
            for axes, measure in (times, "seconds"), (memory, "megabytes"):
                values = [getattr(timing, measure) or nan for timing in timings]
                axes.loglog(sizes, values, color=colour, label=label)
                axes.scatter(sizes, values, c=fills, edgecolors=colour, zorder=3)
                axes.grid(color="0.9")
        times.set_title(f"{family}\n{title}", fontsize=10)
        memory.set_xlabel(FAMILIES[family].size)
    panels[0, 0].set_ylabel("seconds")
    panels[1, 0].set_ylabel("peak MB")
    panels[0, 0].legend(title="hollow: not solved")
    figure.savefig(file, dpi=90)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--runs", type=int, default=1, help="take the median of so many (default: 1)")
    add("--timeout", type=float, default=30, help="seconds for each run (default: 30)")
    add("--memory-limit", type=int, default=8192, help="MB for each run (default: 8192)")
    add("--plot", type=Path, metavar="FILE")
    parser.set_defaults(options="", peer="astar")
    arguments = parser.parse_args()

    rows: dict[str, list[Row]] = {family: [] for family in SERIES}
    with TemporaryDirectory() as folder:
        watch = Stopwatch(arguments, Path(folder))
        for family, (_, sizes) in SERIES.items():
            for size in sizes:
                file = Path(folder) / f"{family}-{size}.json"
                file.write_text(to_json(family_course(family, size, seed=1)))
                rows[family].append(watch.enter(str(file)))
        for _ in range(arguments.runs):
            watch.round()
    print_table(arguments, [row.cells() for row in watch.rows])
    if arguments.plot:
        plot(rows, arguments.plot)
    return int(any(row.contradiction for row in watch.rows))


if __name__ == "__main__":
    raise SystemExit(main())
