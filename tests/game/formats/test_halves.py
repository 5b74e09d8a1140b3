"""Two grids on which the rounding of an exact half decides the minimum."""

from pathlib import Path

import pytest

from vectorrally import load, solve, verify

CASES = Path(__file__).parents[2] / "cases" / "typed"
TIES = [("bresenham-tie.txt", "back", 3), ("screen-tie.track", "screen", 3)]  # `up` gives 4 and 2


def tie(file, halves):
    return load(CASES / file, contact="rounded", finish="land", halves=halves)


@pytest.mark.parametrize(("file", "halves", "moves"), TIES)
@pytest.mark.parametrize(
    ("solver", "encoding"),
    [("search", None), ("cadical", "order"), ("z3", "cuts"), ("z3", "split"), ("z3", "bits")],
)
def test_every_engine_takes_the_rule(solver, encoding, file, halves, moves):
    result = solve(tie(file, halves), solver=solver, encoding=encoding)
    assert (result.status, result.moves) == ("optimal", moves)


@pytest.mark.parametrize(("file", "halves", "moves"), TIES)
@pytest.mark.parametrize("evidence", ["layers", "lrat"])
def test_a_certificate_holds_for_its_own_rule_alone(tmp_path, evidence, file, halves, moves):
    solve(tie(file, halves), certificate=tmp_path / "proof", evidence=evidence)
    verdict = verify(tmp_path / "proof", tie(file, halves))
    assert (verdict.accepted, verdict.status, verdict.moves) == (True, "optimal", moves)
    assert not verify(tmp_path / "proof", tie(file, "up")).accepted
