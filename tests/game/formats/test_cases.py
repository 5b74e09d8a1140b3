"""Maps that the release misread, through the command line, against cases/typed/expected.tsv."""

import csv
import json
import sys
from pathlib import Path

import pytest

from vectorrally._cli.app import run
from vectorrally._errors import InputError

CASES = Path(__file__).parents[2] / "cases" / "typed"
ROWS = dict(list(csv.reader((CASES / "expected.tsv").read_text().splitlines(), delimiter="\t"))[1:])
WORDING = {"XML that is not SVG": "is XML, but not SVG"}


@pytest.mark.parametrize("arguments", ROWS)
def test_a_case_has_its_expected_outcome(arguments, monkeypatch, capsys):
    monkeypatch.chdir(CASES)
    monkeypatch.setattr(sys, "argv", ["vectorrally", *arguments.split(), "--json"])
    outcome, _, words = ROWS[arguments].partition(": ")
    if outcome == "refused":
        with pytest.raises(InputError, match=WORDING.get(words, words)):
            run()
        return
    with pytest.raises(SystemExit) as leaving:
        run()
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    if outcome == "warned":
        assert any(words in warning for warning in result["warnings"])
        assert words in printed.err
    elif outcome == "unreachable":
        assert (result["status"], leaving.value.code) == ("unreachable", 1)
    else:
        assert (result["moves"], leaving.value.code) == (int(outcome), 0)
        assert not result["warnings"] or "rounded" in arguments
