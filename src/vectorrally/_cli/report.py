"""`vectorrally report`."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Exit, Option

from vectorrally._cli.printing import print_warnings
from vectorrally._errors import InputError
from vectorrally._fields import choice

if TYPE_CHECKING:
    from vectorrally._bench.report.changes import Changes
    from vectorrally._bench.results.records import Clock, Record
    from vectorrally._bench.results.store import Results

_MOST_LISTED = 30


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="What `bench --out` wrote.")],
    newer: Annotated[
        Path | None, Argument(metavar="[NEW]", help="Show what changed from DIR to this.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="In place of DIR/report.html or NEW/changes.html.")
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="In place of DIR/report.csv or NEW/changes.csv.")
    ] = None,
    by: Annotated[
        str, Option(metavar="wall|cpu|solver", help="The time by which to rank.")
    ] = "wall",
) -> None:
    """Rank the results of `bench`, and write them as CSV and as one offline page.

    Exits 1 if answers disagree.

    Example: vectorrally report results
    """
    from vectorrally._bench.report.changes import Changes
    from vectorrally._bench.report.page import to_html
    from vectorrally._bench.report.sheet import to_csv
    from vectorrally._bench.results.records import CLOCKS
    from vectorrally._bench.results.store import write_file

    clock = cast("Clock", choice(by, CLOCKS, "time"))
    stem = newer / "changes" if newer else folder / "report"
    html, csv = html or stem.with_suffix(".html"), csv or stem.with_suffix(".csv")
    for file, suffixes in ((html, (".html", ".htm")), (csv, (".csv",))):
        if file.suffix.lower() not in suffixes:
            raise InputError(f"{file}: the name must end in {suffixes[0]}")
    results = _read(folder)
    if newer:
        changes = Changes(results, _read(newer), clock)
        results, agreed = changes.combined, _print_changes(changes)
    else:
        agreed = print_standings(results, folder, clock)
    write_file(csv, to_csv(results.records, clock))
    write_file(html, to_html(results, clock))
    print(f"\nWrote {html} and {csv}.")
    raise Exit(0 if agreed else 1)


def print_standings(results: "Results", folder: Path, by: "Clock" = "wall") -> bool:
    """Disagreements first, then crashes, then the ranking. Gives whether all answers agree."""
    from vectorrally._bench.results.caveats import caveats
    from vectorrally._bench.results.disagreements import disagreements
    from vectorrally._bench.results.ranking import ranking_rows
    from vectorrally._bench.results.records import CLOCKS, labelled
    from vectorrally._bench.run.evidence import folder_of

    def with_evidence(line: object, record: "Record") -> str:
        saved = folder / folder_of(record)
        return f"{line} (saved in {saved})" if saved.exists() else str(line)

    records, found = results.records, disagreements(results.records)
    _print_list("DISAGREEMENTS", [with_evidence(one, one.record) for one in found])
    crashes = [run for run in records if run.status == "crash"]
    _print_list("Crashes", [with_evidence(f"{run}: {run.reason}", run) for run in crashes])
    _print_list("Left out", results.left_out)
    _print_table(ranking_rows(labelled(records), by), left=(1, 7))
    print(
        f"\nPAR-2 is the mean {CLOCKS[by]} in seconds, where an unsolved run costs twice the limit."
    )
    print_warnings(map(_printable, caveats(records, by)))
    return not found


def _read(folder: Path) -> "Results":
    from vectorrally._bench.results.store import read_results

    results = read_results(folder)
    if not results.records:
        raise InputError(f"{folder}: holds no finished run")
    return results


def _print_changes(changes: "Changes") -> bool:
    from vectorrally._bench.results.caveats import caveats

    found = changes.scores.disagreements
    _print_list("DISAGREEMENTS", list(map(str, found)))
    _print_list("Settings", list(changes.settings()))
    _print_table(changes.summary_rows(), left=(0,))
    rows = changes.run_rows()
    print()
    if len(rows) == 1:
        print("No run changed its answer, or its time by much.")
    else:
        _print_table(rows[: _MOST_LISTED + 1], left=(0, 1, 3))
    if len(rows) > _MOST_LISTED + 1:
        print(f"and {len(rows) - _MOST_LISTED - 1} more")
    print_warnings(map(_printable, caveats(changes.combined.records, changes.scores.by)))
    return not found


def _print_list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        more = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
        print(heading, *map(_printable, [*lines[:_MOST_LISTED], *more]), sep="\n  ", end="\n\n")


def _print_table(rows: Sequence[Sequence[str]], left: Container[int]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{cell:{'<' if n in left else '>'}{widths[n]}}" for n, cell in enumerate(row))
        print(_printable("  ".join(cells)).rstrip())


def _printable(line: str) -> str:
    """Results may come from someone else, and must not steer the terminal."""
    return "".join(filter(str.isprintable, line))
