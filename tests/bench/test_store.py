import pytest

from support.benching import record
from vectorrally import InputError
from vectorrally._bench.results.store import file_stem, read_results, recording

CAMPAIGN = {
    "suite": "mine",
    "commands": ["bench"],
    "settings": {"timeout": 10.0},
    "contestants": {"x": {"version": "1"}},
    "courses": {"a": {"course": {"name": "a"}}},
}


def add(folder, *records, **changes):
    with recording(folder, CAMPAIGN | changes) as (_, store):
        for one in records:
            store(one)
    return [one.course for one in read_results(folder).records]


@pytest.mark.parametrize(("cut", "kept"), [(1, ["a", "b"]), (40, ["a"])])
def test_a_line_cut_short_is_dropped_and_a_whole_one_is_kept(cut, kept, tmp_path):
    add(tmp_path, record("x", "a"), record("x", "b"))
    file = tmp_path / "runs.jsonl"
    file.write_bytes(file.read_bytes()[:-cut])
    assert add(tmp_path, record("x", "c")) == [*kept, "c"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"settings": {"timeout": 5.0}}, "timeout was 10.0, is 5.0"),
        ({"contestants": {"x": {"version": "2"}}}, "x: version was '1', is '2'"),
        ({"courses": {"a": {"course": {}}}}, "a: course differs"),
    ],
)
def test_other_settings_are_refused(change, message, tmp_path):
    add(tmp_path, record("x"))
    with pytest.raises(InputError, match=message):
        add(tmp_path, **change)
    assert add(tmp_path) == ["a"]


@pytest.mark.parametrize("ending", [b"\r\n", b"\r", b"\n\n"])
def test_a_file_saved_by_an_editor_loses_nothing(ending, tmp_path):
    add(tmp_path, record("x", "a"), record("x", "b"))
    file = tmp_path / "runs.jsonl"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", ending))
    assert add(tmp_path, record("x", "c")) == ["a", "b", "c"]


def test_a_campaign_may_grow(tmp_path):
    add(tmp_path, record("x"))
    add(tmp_path, record("y"), contestants={"y": {}})
    assert list(read_results(tmp_path).campaign["contestants"]) == ["x", "y"]


def test_one_writer_at_a_time(tmp_path):
    with recording(tmp_path, CAMPAIGN), pytest.raises(InputError, match="another `bench`"):
        add(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "line 1: format 2 needs a newer"),
        ('"seed": 0', '"seed": "0"', "line 1: seed: cannot be '0'"),
        ('"course": "a", ', "", "line 1: a key is missing: 'course'"),
        ('"course": "b"', '"course": "a"', "line 2: x on a, seed 0 is recorded twice"),
        ('"wall_seconds": 1.0', '"wall_seconds": NaN', "line 1: wall_seconds: cannot be nan"),
        ("{", "", "line 1: not valid JSON"),
    ],
)
def test_damage_is_named(old, new, message, tmp_path):
    add(tmp_path, record("x", "a"), record("x", "b"))
    file = tmp_path / "runs.jsonl"
    file.write_text(file.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        read_results(tmp_path)


def test_file_names_are_safe_and_distinct():
    stems = {file_stem(name) for name in ("../a", "A", "a", "a/", "é")}
    assert len(stems) == 5
    assert all(stem.isascii() and not set(stem) & set("./") for stem in stems)
