import errno
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.quiver import Quiver
from PIL import Image

from vectorrally import Course, InputError, load, solve
from vectorrally._game import drawing
from vectorrally._game.drawing import page, scene

PATH = [(0, 0), (0, 1), (1, 3), (2, 5), (4, 7), (6, 8), (7, 8), (8, 7), (8, 5), (8, 3), (8, 1)]
PATH += [(8, 0), (8, 0)]


def axes_of(course, path=None):
    figure = page.figure(course, path)
    FigureCanvasAgg(figure).draw()
    return figure.axes[0]


def seen_at(axes, *points):
    """What a viewer would say lies at each point, by the nearest colour."""
    pixels = np.asarray(axes.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    road = np.array(to_rgb(scene.ROAD))
    shares = [("ROAD", 1), ("OBSTACLE", 1), ("START", 1), ("FINISH", 1)]
    shares += [("FINISH", 0.7), ("CHECKPOINT", 0.55)]  # areas let the road show through
    colours = np.array([road + share * (to_rgb(getattr(scene, n)) - road) for n, share in shares])
    found = [pixels[int(y), int(x)] for x, y in axes.transData.transform(points)]
    return [shares[np.abs(colours - pixel).sum(axis=1).argmin()][0] for pixel in found]


def test_every_kind_of_shape_is_where_the_course_puts_it():
    axes = axes_of(load("tour"))
    assert seen_at(axes, (6, 6.5), (11, 1.5), (14.3, 9.3), (9.5, 13.5)) == ["OBSTACLE"] * 4
    assert seen_at(axes, (5.5, 6.5), (9.5, 2.5), (14.7, 9.7)) == ["ROAD"] * 3
    assert seen_at(axes, (1, 1), (1.5, 6.5), (16.3, 1.3)) == ["START", "FINISH", "CHECKPOINT"]
    assert [(t.get_text(), t.get_position()) for t in axes.texts][:2] == [
        ("1", (17, 2)),
        ("2", (17, 12)),
    ]


def test_cells_reach_half_a_step_and_overlaps_leave_no_hole():
    axes = axes_of(Course.from_text("s#.\n###\n.#f"))
    assert seen_at(axes, (1, 1), (0.6, 1.9)) == ["OBSTACLE"] * 2
    assert seen_at(axes, (0.4, 0.1), (1.6, 0.3)) == ["ROAD", "FINISH"]
    clockwise = {"polygon": [[2, 2], [2, 5], [5, 2]]}
    axes = axes_of(load("paper", obstacles=[[2, 2, 4, 4], clockwise]))
    assert seen_at(axes, (2.5, 2.5)) == ["OBSTACLE"]


def test_a_target_too_small_for_the_scale_is_still_seen():
    course = load("paper-x1000", finish=[[5000, 5000, 5001, 5001]])
    assert seen_at(axes_of(course), (5000, 5000)) == ["FINISH"]


@pytest.mark.parametrize(("name", "way"), [("riddler", (1, 0)), ("circle-3", (0, 1))])
def test_the_gate_points_the_way_round(name, way):
    (arrows,) = axes_of(load(name)).findobj(Quiver)
    assert (np.sign(arrows.U[0]), np.sign(arrows.V[0])) == way


def test_each_move_is_a_numbered_arrow():
    axes = axes_of(load("paper"), PATH)
    assert {text.get_text() for text in axes.texts} == {*map(str, range(1, 11)), "11, 12"}
    (arrows,) = axes.findobj(Quiver)
    assert list(zip(arrows.X + arrows.U, arrows.Y + arrows.V, strict=True)) == PATH[1:-1]


def test_numbers_on_a_long_path_are_thinned_and_do_not_overlap():
    axes = axes_of(load("paper-x100"), [(n, n % 2) for n in range(1000)])
    assert 5 < len(axes.texts) <= 46
    assert axes.texts[0].get_text() == "999"
    boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_view_follows_a_move_off_the_map():
    assert axes_of(Course.from_text("s..f"), [(0, 0), (1, 0), (6, 0)]).get_xlim()[1] > 6


@pytest.mark.parametrize(
    ("course", "path"),
    [
        (Course(bounds=[3, 3, 3, 3], start=[3, 3], finish=[[3, 3, 3, 3]]), [(3, 3)]),
        (Course(bounds=[0, 0, 0, 10**7], start=[0, 0], finish=[[0, 9, 0, 9]]), [(0, 0)] * 5),
        (Course.from_text("a<>^v", name="赛道 🏁"), None),
    ],
)
@pytest.mark.filterwarnings("error")
def test_odd_courses_are_saved_without_a_warning(course, path, tmp_path):
    drawing.save(course, path, tmp_path / "odd.PNG")
    with Image.open(tmp_path / "odd.PNG") as picture:
        assert picture.format == "PNG"
        assert max(picture.size) < 2000


def test_a_name_stays_text():
    name = r"$\frac{$ <script>--> & _x"
    root = ElementTree.fromstring(load("paper", name=name)._repr_svg_())
    assert root.findtext("{*}title") == name
    assert root.find(".//{*}script") is None


@pytest.mark.parametrize("suffix", [".svg", ".png"])
def test_the_same_bytes_whatever_the_settings(tmp_path, suffix):
    files = [tmp_path / f"{name}{suffix}" for name in "ab"]
    drawing.save(load("paper"), PATH, files[0])
    with mpl.rc_context({"font.size": 30, "savefig.bbox": "tight", "text.usetex": True}):
        drawing.save(load("paper"), PATH, files[1])
    assert files[0].read_bytes() == files[1].read_bytes()


def test_very_many_shapes_become_a_bitmap_in_an_svg():
    course = Course.from_text("sf" * 60 + "\n" + ("#." * 60 + "\n" + ".#" * 60 + "\n") * 50)
    picture = drawing.svg(course)
    assert "<image" in picture
    assert len(picture) < 300_000


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.pdf", "must end in .svg or .png"), ("no/a.png", "does not exist"), ("d.png", "written")],
)
def test_a_picture_that_cannot_be_saved(tmp_path, name, message):
    (tmp_path / "d.png").mkdir()
    with pytest.raises(InputError, match=message):
        drawing.save(load("paper"), None, tmp_path / name)


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_plot_that_fails_keeps_the_old_picture(tmp_path, monkeypatch, fault):
    def write_half(file, content):
        with file.open("wb") as opened:
            opened.write(content[: len(content) // 2])
        raise fault

    (tmp_path / "old.svg").write_text("the old picture")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises((InputError, KeyboardInterrupt)):
        drawing.save(load("paper"), PATH, tmp_path / "old.svg")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the old picture"]


def test_a_results_picture_is_titled_with_every_constraint(tmp_path):
    result = solve(load("paper", constraint="speed <= 2"), constraints="vx >= 0", solver="search")
    result.plot(tmp_path / "slow.svg")
    text = (tmp_path / "slow.svg").read_text()
    assert "constraints: speed &lt;= 2; vx &gt;= 0" in text


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_a_drawing_lies_under_its_own_points(tmp_path, kind):
    """A yellow doodle, which is not read, is seen where it was drawn."""
    file = tmp_path / f"sheet.{kind}"
    if kind == "svg":
        file.write_text(
            '<svg width="110" height="90"><rect x="65" y="15" width="10" height="10" fill="#ff0"/>'
            '<circle cx="30" cy="70" r="4" fill="red"/><circle cx="90" cy="70" r="4" fill="green"/>'
            "</svg>"
        )
    else:
        picture = Image.new("RGB", (110, 90), "white")
        for colour, x, y in [("yellow", 70, 20), ("red", 30, 70), ("green", 90, 70)]:
            picture.paste(colour, (x - 5, y - 5, x + 5, y + 5))
        picture.save(file)
    course = load(file, cell=20, origin=(10, 10))
    axes = axes_of(course)
    x, y = axes.transData.transform((3, 3.5))
    assert course.start == ((1, 1),)
    assert tuple(np.asarray(axes.figure.canvas.buffer_rgba())[-int(y), int(x), :3]) == (255, 255, 0)
