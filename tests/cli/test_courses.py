import json

from support.cli import run
from vectorrally import load


def test_every_listed_course_loads_and_is_in_the_table():
    listing = json.loads(run("courses", "--json").stdout)
    assert listing["format"] == 1
    table = [line.split()[:2] for line in run("courses").stdout.splitlines()]
    assert ["paper", "12"] in table
    for course in listing["courses"]:
        assert load(course["name"]).name == course["name"]
        assert [course["name"], str(course["moves"] or "-")] in table
