"""The public track files, which are other people's work and live outside the repository."""

import csv
from pathlib import Path

import pytest

TRACKS = Path(__file__).parents[3] / "shared" / "tracks"
needs_tracks = pytest.mark.skipif(
    not TRACKS.is_dir(), reason="the public tracks are not in ../shared/tracks"
)


def expected_rows() -> dict[str, dict[str, str]]:
    """The rows of expected.tsv by file, or none where the tracks are absent."""
    if not TRACKS.is_dir():
        return {}
    with (TRACKS / "expected.tsv").open(newline="") as table:
        return {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
