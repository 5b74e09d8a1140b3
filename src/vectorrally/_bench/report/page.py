"""The report as one HTML page that needs no network."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from vectorrally._bench.report import plots
from vectorrally._bench.results.caveats import caveats
from vectorrally._bench.results.ranking import (
    VIRTUAL_BEST,
    Scores,
    ranking,
    ranking_rows,
    seconds_text,
)
from vectorrally._bench.results.records import CLOCKS, Clock, Record, grouped, labelled
from vectorrally._bench.results.store import Results
from vectorrally._errors import InputError
from vectorrally._fields import at
from vectorrally._game import drawing
from vectorrally._game.public import Course

MAX_DRAWN = 150  # courses; each adds two pictures to the page


def to_html(results: Results, by: Clock = "wall") -> str:
    campaign, records = results.campaign, labelled(results.records)
    scores = Scores(records, by)
    names = [s.contestant for s in ranking(records, by) if s.contestant != VIRTUAL_BEST]
    order = {name: place for place, name in enumerate(campaign["courses"])}
    in_order = sorted(records, key=lambda r: (order.get(r.course, 0), r.k or 0, r.seed))
    courses = grouped(in_order, lambda record: record.course)
    families = grouped((r for r in in_order if r.family), lambda record: record.family or "")
    anchors = {name: f"course-{number}" for number, name in enumerate(courses, start=1)}
    loader = PackageLoader("vectorrally._bench.report", ".")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return templates.get_template("page.html").render(
        campaign=campaign,
        records=in_order,
        names=names,
        machines=sorted({str(record.hardware) for record in records}),
        versions=sorted(
            {f"{tool} {v}" for record in records for tool, v in record.versions.items()}
        ),
        disagreements=scores.disagreements,
        caveats=list(caveats(records, by)),
        ranking=ranking_rows(records, by),
        clock=CLOCKS[by],
        left_out=results.left_out,
        wrong=scores.wrong,
        matrix=[
            _matrix_row(runs, names, scores)
            for runs in grouped(in_order, lambda record: record.title).values()
        ],
        points=[
            [r.contestant, r.title, r.seed, r.seconds(by) if scores.solved(r) else None]
            for r in scores.counted
        ],
        anchors={r.title: anchors[r.course] for r in records},
        limit=max(record.timeout for record in records),
        cactus=_picture(plots.svg(plots.cactus(records, by))),
        scaling={
            family: _picture(plots.svg(plots.scaling(records, family, by)))
            for family, runs in families.items()
            if len({run.size for run in runs}) > 1
        },
        courses=[_gallery(campaign, runs, records) for runs in list(courses.values())[:MAX_DRAWN]],
        undrawn=list(courses)[MAX_DRAWN:],
    )


def _matrix_row(runs: Sequence[Record], names: Sequence[str], scores: Scores) -> dict[str, Any]:
    """One problem: its answer, and each contestant's median over the seeds."""
    right = [run for run in runs if run.key not in scores.wrong]
    answer = next((run.answer for run in right if scores.solved(run)), None)
    bound = max((run.lower_bound or 0 for run in right), default=0)
    cells = []
    for name in names:
        own = [run for run in runs if run.contestant == name]
        missed = [run for run in own if not scores.solved(run)]
        value = median(map(scores.par2, own)) if own else None
        if any(run.key in scores.wrong for run in own):
            cells.append({"text": "wrong", "look": "wrong", "value": value})
        elif missed or not own:
            share = f" {len(missed)}/{len(own)}" if len(missed) < len(own) else ""
            text = f"{missed[0].status}{share}" if own else ""
            cells.append({"text": text, "look": "missed", "value": value})
        elif name in scores.repairs:
            cells.append({"text": seconds_text(value or 0), "look": "repaired", "value": value})
        else:
            cells.append({"text": seconds_text(value or 0), "look": "", "value": value})
    if solved := [cell for cell in cells if not cell["look"]]:
        min(solved, key=lambda cell: float(cell["value"] or 0))["look"] = "best"
    return {"title": runs[0].title, "answer": answer or f"≥ {bound} moves", "cells": cells}


def _gallery(
    campaign: Mapping[str, Any], runs: Sequence[Record], records: Sequence[Record]
) -> dict[str, Any]:
    name = runs[0].course
    with at(f"campaign.json: the course {name!r}"):
        if name not in campaign["courses"]:
            raise InputError("is missing")
        course = Course(**campaign["courses"][name]["course"])
    paths = [run.path for run in runs if run.path and run.moves is not None]
    path = [(x, y) for x, y in min(paths, key=len)] if paths else None
    timed = any(run.history for run in runs)
    return {
        "name": name,
        "drawing": _picture(drawing.svg(course, path)),
        "time_per_k": _picture(plots.svg(plots.time_per_k(records, name))) if timed else None,
    }


def _picture(svg: str) -> str:
    """As the source of an image, a drawing can neither run scripts nor clash with another."""
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
