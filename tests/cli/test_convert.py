import pytest

from support.cli import run
from support.paint import painted_bend
from vectorrally import Course, load


@pytest.mark.parametrize("name", ["out.toml", "out.JSON"])
def test_a_grid_converts_to_an_equal_course_with_its_overrides(tmp_path, name):
    (tmp_path / "bend.txt").write_text("s.P#\n##.f\n")
    options = ["--legend", "P=road", "--contact", "rounded", "-o", name, "--plot", "out.png"]
    done = run("convert", "bend.txt", *options, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Read as a typed grid of 4 × 2 cells" in done.stderr
    wanted = load(tmp_path / "bend.txt", legend={"P": "road"}, contact="rounded")
    assert load(tmp_path / name) == wanted
    assert (tmp_path / name).read_text().startswith("{") == (name == "out.JSON")
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_without_a_file_it_prints_toml():
    assert Course.from_text(run("convert", "riddler").stdout) == load("riddler")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bad.txt", "-o", "kept.toml"], "bad.txt: read as a typed grid: line 1, cell 2"),
        (["paper", "-o", "kept.toml", "--plot", "x.pdf"], "must end in .svg or .png"),
        (["paper", "-o", "kept.toml", "--plot", "no/x.svg"], "the folder no does not exist"),
        (["paper", "-o", "bad.txt"], "must end in .toml or .json"),
        (["paper", "-o", "no/x.toml"], "cannot be written"),
        (["kept.toml", "-o", "./kept.toml"], "is the course being read"),
        (["kept.toml", "-o", "link.toml"], "is the course being read"),
        (["bend.png", "-o", "kept.toml", "--plot", "bend.png"], "is the course being read"),
    ],
)
def test_bad_input_changes_no_file(tmp_path, arguments, message):
    (tmp_path / "bad.txt").write_text("s?f")
    (tmp_path / "kept.toml").write_text("s.f")
    (tmp_path / "link.toml").symlink_to("kept.toml")
    painted_bend("white").save(tmp_path / "bend.png")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    done = run("convert", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
