"""Plots of a list of records. Each gives a Matplotlib figure, and touches no global state."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import median
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from vectorrally._bench.results.ranking import VIRTUAL_BEST, Scores, ranking
from vectorrally._bench.results.records import Record, grouped
from vectorrally._bench.suite.families import FAMILIES
from vectorrally._game.drawing.page import SETTINGS

_MARKERS = "osD^vPX"  # seven against ten colours, so that 70 contestants all look different
_INSTANT = 1e-4  # seconds; a log scale cannot show 0


def cactus(records: Sequence[Record]) -> Figure:
    """How many runs each contestant solves within a given time."""
    scores = Scores(records)
    runs = scores.by_contestant()
    with _plot(records, "", "runs solved", "seconds", size=(8.5, 4.4)) as plot:
        for name in (standing.contestant for standing in ranking(records)):
            times = sorted(run.wall_seconds for run in runs[name] if scores.solved(run))
            plot.line(name, list(enumerate(times, start=1)))
    return plot.figure


def scaling(records: Sequence[Record], family: str) -> Figure:
    """The median time against the size. A size with an unsolved run is a cross at the limit."""
    scores = Scores(records)
    members = [record for record in records if record.family == family]
    measure = FAMILIES[family].size if family in FAMILIES else "size"
    with _plot(records, family, measure, "seconds") as plot:
        for name, runs in grouped(members, lambda run: run.contestant).items():
            tried = [run for run in runs if run.status != "unsupported"]
            points, misses = [], []
            for size, part in sorted(grouped(tried, lambda run: run.size or 0).items()):
                if all(map(scores.solved, part)):
                    points.append((size, median(run.wall_seconds for run in part)))
                else:
                    misses.append((size, part[0].timeout))
            if tried:
                plot.line(name, points, misses)
        plot.axes.set_xscale("log")
        sizes = sorted({record.size or 0 for record in members})
        plot.axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        plot.axes.set_xticks([], minor=True)
    return plot.figure


def time_per_k(records: Sequence[Record], course: str) -> Figure:
    """The time that each bound took, for each contestant's first seed."""
    runs = [record for record in records if record.course == course and record.history]
    with _plot(records, course, "bound k", "seconds for this bound") as plot:
        for name, part in grouped(runs, lambda run: run.contestant).items():
            times: dict[int, float] = {}
            for asked in min(part, key=lambda run: run.seed).history:
                times[asked["k"]] = times.get(asked["k"], 0.0) + asked["seconds"]
            plot.line(name, sorted(times.items()))
    return plot.figure


def svg(figure: Figure) -> str:
    content = io.StringIO()
    with style.context(SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name may be in any script
        figure.savefig(content, format="svg", metadata={"Date": None})
    return content.getvalue()


class _Plot:
    def __init__(self, records: Sequence[Record], size: tuple[float, float]) -> None:
        self.figure = Figure(figsize=size, layout="constrained")
        self.axes: Axes = self.figure.add_subplot(yscale="log")
        self.contestants = sorted({record.contestant for record in records})
        self.lines: dict[str, Line2D] = {}

    def line(
        self,
        name: str,
        points: Sequence[tuple[int, float]],
        misses: Sequence[tuple[int, float]] = (),
    ) -> None:
        look: dict[str, Any] = {"color": "black", "linestyle": "--"}
        if name != VIRTUAL_BEST:
            n = self.contestants.index(name)
            look = {"color": f"C{n}", "marker": _MARKERS[n % len(_MARKERS)], "markersize": 3.5}
        across, up = [x for x, _ in points], [max(y, _INSTANT) for _, y in points]
        (self.lines[name],) = self.axes.plot(across, up, linewidth=1.2, **look)
        for miss in misses:
            self.axes.plot(*miss, "x", color=look["color"])


@contextmanager
def _plot(
    records: Sequence[Record],
    title: str,
    across: str,
    up: str,
    size: tuple[float, float] = (6.4, 3.6),
) -> Iterator[_Plot]:
    with style.context(SETTINGS):  # type: ignore[arg-type]
        plot = _Plot(records, size)
        axes = plot.axes
        axes.set(title=_short(title), xlabel=across, ylabel=up)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        yield plot
        if not any(len(line.get_xydata()) for line in axes.lines):  # type: ignore[arg-type]
            axes.set_ylim(0.1, 10)
        low, high = axes.get_ylim()
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        if plot.lines:
            lines, names = plot.lines.values(), list(map(_short, plot.lines))
            plot.figure.legend(lines, names, loc="outside right upper", frameon=False, fontsize=8)


def _short(name: str) -> str:
    return name if len(name) <= 32 else f"{name[:31]}…"
