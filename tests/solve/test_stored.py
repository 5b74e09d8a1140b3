"""`check` and `resume`, on results and on typed paths."""

import json

import pytest

from vectorrally import InputError, check, load, solve

PATH = [
    *[(0, 0), (0, 1), (1, 3), (2, 5), (4, 7), (5, 8), (6, 8)],
    *[(8, 7), (9, 5), (9, 3), (8, 1), (8, 0), (8, 0)],
]
SLOW_PATH = [(0, 0), *PATH]
TYPED = {
    "commas": "\n".join(f"{x},{y}" for x, y in PATH),
    "spaces": "\n".join(f"  {x} \t{y} " for x, y in PATH),
    "one line": " ".join(f"{x},{y}" for x, y in PATH),
    "arrows": " -> ".join(map(str, PATH)),
    "python": str(PATH),
    "json": json.dumps(PATH, indent=1),
    "sheet": "\ufeffRun 2 of 3\r\n\r\nX;Y\r\n"
    + "".join(f"{x}.0;{y}.0\r\n" for x, y in PATH)
    + ";\r\n",
    "comments": "# mine\n" + "".join(f"({x}, {y})  # next\n" for x, y in PATH),
}


def saved(tmp_path, content):
    file = tmp_path / "saved.txt"
    file.write_text(content if isinstance(content, str) else json.dumps(content), newline="")
    return file


@pytest.mark.parametrize("form", TYPED)
def test_typed_paths(tmp_path, form):
    checked = check(load("paper"), saved(tmp_path, TYPED[form]))
    assert (checked.accepted, checked.moves) == (True, 12)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "there are no points"),
        ("0,0\n1,1,1\n", "line 2"),
        ("0 0 0 0\n0 1 0 1\n", "line 1"),
        ("0,0\nthen up\n", "line 2"),
        ("0,0\n0.5,1\n", "point 1: 0.5 is not a whole number"),
        ("y,x\n0,0\n", "x must come before y"),
        ('// mine\n{"path": [[0, 0]]}', "not valid JSON"),
        ('{"moves": 3}', "not a result"),
        ('{"format": 2, "path": []}', "needs a newer"),
        ('{"path": null}', "holds no path"),
        ('{"path": [[0, 0]], "rules": {"contact": "tuch"}}', "did you mean 'touch'"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(12),
)
def test_bad_files_name_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"saved.txt: .*{cause}"):
        check(load("paper"), saved(tmp_path, text))


def test_a_result_is_judged_under_its_own_rules():
    result = solve(load("paper", finish="land", start_speed=[0, 1]))
    checked = check(load("paper"), result)
    assert checked.accepted
    assert [warning.split(" = ")[0] for warning in checked.warnings] == [
        "the result has finish",
        "the result has start_speed",
    ]
    assert not check(load("paper"), result.path).accepted


def test_rejections(tmp_path):
    paper = load("paper")
    assert "over after 12 moves" in check(paper, [*PATH, (8, 0)]).fault
    assert check(paper, [(0, 0), (1, 1), (2, 2)]).illegal_move == 2
    assert "claims 11 moves" in check(paper, saved(tmp_path, {"path": PATH, "moves": 11})).fault


@pytest.mark.parametrize("solver", ["auto", "z3", "cadical"])
def test_resuming_a_path_improves_it(solver):
    result = solve(load("paper"), solver=solver, resume=SLOW_PATH)
    assert (result.status, result.moves, result.trusted_bound) == ("optimal", 12, None)


def test_resuming_a_bound_asks_nothing_below_it(tmp_path):
    partial = solve(load("paper"), solver="z3", max_moves=11)
    result = solve(load("paper"), solver="z3", resume=saved(tmp_path, partial.to_json()))
    assert [entry["k"] for entry in result.history] == [12]
    assert (result.status, result.trusted_bound) == ("optimal", 12)
    assert "taken on trust" in str(result)


def test_a_bound_under_other_rules_is_not_used():
    result = solve(load("paper", finish="land"), resume=solve(load("paper")))
    assert (result.moves, result.trusted_bound) == (10, None)
    assert "is not used" in result.warnings[0]


def test_a_resumed_path_is_feasible_until_proved():
    unknown = "shrug=echo unknown {file}"
    result = solve(load("paper"), solver_cmd=unknown, resume=PATH, lemmas=False)
    assert (result.status, result.moves, result.lower_bound) == ("feasible", 12, 0)
    assert solve(load("paper"), resume=SLOW_PATH, max_moves=5).path is None


def test_a_false_resumption_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot resume: move 2"):
        solve(load("paper"), resume=[(0, 0), (1, 1), (2, 2)])
    data = solve(load("paper"), max_moves=3).to_data() | {"lower_bound": 14}
    with pytest.raises(InputError, match="resumed bound is false"):
        solve(load("paper"), resume=saved(tmp_path, data))
