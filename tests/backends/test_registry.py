import json
from dataclasses import replace
from importlib import metadata

import pytest

from support.cli import run
from vectorrally import InputError, load, solve
from vectorrally._backends.table import BACKENDS
from vectorrally._cli import solvers


def test_the_listing_gives_versions_and_encodings():
    listed = {s["name"]: s for s in json.loads(run("solvers", "--json").stdout)["solvers"]}
    assert set(listed) == {"auto", "search", "sweep", *BACKENDS}
    assert listed["z3"]["version"] == metadata.version("z3-solver")
    assert listed["cadical"]["version"] == f"1.9.5 (PySAT {metadata.version('python-sat')})"
    assert listed["cvc5"]["encodings"] == ["cuts", "split", "bits", "paper"]
    assert listed["bitwuzla"]["encodings"] == ["bits"]


def test_a_missing_solver_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(BACKENDS, "cvc5", replace(BACKENDS["cvc5"], version=lambda: None))
    with pytest.raises(InputError, match=r'not installed.*pip install "\.\[solvers\]"'):
        solve(load("paper"), solver="cvc5")
    solvers.command()
    (row,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("cvc5"))
    assert row.split()[1:5] == ["missing", "pip", "install", '".[solvers]"']


def test_an_unsupported_pair_lists_the_supported_ones():
    with pytest.raises(InputError, match=r"takes order.*paper runs on z3, cvc5"):
        solve(load("paper"), solver="kissat", encoding="paper")
