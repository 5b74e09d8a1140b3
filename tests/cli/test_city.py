import json
from xml.etree import ElementTree

from support.cli import run
from vectorrally.city import load, solve


def test_json_and_a_plot(tmp_path):
    finished = run("city", "shops", "--query", "late", "--json", "--plot", tmp_path / "late.svg")
    result = json.loads(finished.stdout)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert (result["format"], result["status"], result["moves"]) == (1, "optimal", 1)
    assert (result["route"], result["time"]) == ([[0, 0], [0, 1]], "1/4")
    assert (result["trace"][-1]["y"], result["trace"][-1]["late"]) == ("1/4", True)
    assert (result["solver"], result["seed"]) == ("z3", 0)
    assert set(result["versions"]) == {"vectorrally", "z3"}
    assert ElementTree.parse(tmp_path / "late.svg").getroot().tag.endswith("svg")


def test_the_verdict_and_its_exit_code():
    for arguments, code, words in [
        (["shops"], 0, "arrives after 4 streets, at time 39/10"),
        (["fair"], 1, "there is no run in which the actor arrives"),
        (["shops", "--max-moves", 2], 3, "at least 4 streets (max-moves of 2 reached)"),
    ]:
        finished = run("city", *arguments)
        assert finished.returncode == code
        assert words in finished.stdout


def test_bad_parameters_exit_2(tmp_path):
    file = tmp_path / "still.json"
    file.write_text(json.dumps(load("shops").to_data() | {"velocity": 0}))
    finished = run("city", file)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert finished.stderr == f"error: {file}: velocity: must be above 0, but is 0\n"


def test_a_name_stays_text_in_a_notebook():
    page = solve(load("fair", name="<b>$x^$</b>"))._repr_html_()
    assert "&lt;b&gt;$x^$" in page
    assert "<b>" not in page
