from vectorrally import Course, load
from vectorrally._game.drawing import sketch


def test_shapes_and_moves():
    course = Course(
        bounds=[-1, 0, 4, 2],
        start=[-1, 0],
        finish=[[4, 0, 4, 1]],
        obstacles=[[1, -5, 2, 0]],
        checkpoints=[[3, 2, 3, 2]],
    )
    assert sketch(course, [(-1, 0), (0, 1), (2, 2)], 12).splitlines() == [
        " . . . 2 + .",
        " . 1 . . . F",
        " S . ### . F",
    ]


def test_a_grid_with_an_arrow_and_a_move_that_ends_off_the_map():
    picture = sketch(Course.from_text("##..\na..>"), [(0, 0), (1, 0), (4, 0)], 80)
    assert picture.splitlines() == ["#### . .", " S 1 . > 2"]


def test_a_wall_between_the_points_is_still_seen():
    keys = {"bounds": [0, 0, 3, 1], "start": [0, 1], "lap": {"gate": [[3, 0], [3, -1]]}}
    course = Course(**keys, obstacles=[{"wall": [[0, -1], [3, 3]]}])
    assert sketch(course, None, 80).splitlines() == [" S ### .", " ### . ="]


def test_what_does_not_fit_is_not_drawn():
    assert max(map(len, sketch(load("paper"), None, 22).splitlines())) == 22
    assert sketch(load("paper"), None, 21) is None
    assert sketch(load("paper-x10"), None, 1000) is None
    assert sketch(load("paper-x1000000"), None, 80) is None
