"""Scans and photos of circuits whose true curves are known."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from support.damage import damaged, outcomes
from support.drawings import GREEN, RED, drawn, paper, photographed, random_circuit, true_lap
from support.paint import png
from vectorrally import Course, InputError, load, solve
from vectorrally._game.formats.document import to_toml

CIRCUIT = random_circuit(3)
LAP = 15  # of its true curves, in a pen of 3 pixels at 20 a square
BLUE, PENCIL = (30, 40, 140), (105, 105, 110)


@pytest.fixture
def read(tmp_path):
    def read(picture, kind="PNG", saving=(), **options):
        if isinstance(picture, bytes):
            (tmp_path / "sheet").write_bytes(picture)
        else:
            picture.save(tmp_path / "sheet", kind, **dict(saving))
        return load(tmp_path / "sheet", **{"cell": 20, "lap": True, **options})

    return read


@pytest.fixture(scope="module")
def scan():
    return drawn(CIRCUIT)


def answer(course):
    result = solve(course, solver="search")
    return result.moves, result.warnings


def with_stroke(picture, squares, colour, width=3):
    picture = picture.copy()
    ImageDraw.Draw(picture).line((20 * np.ravel(squares)).tolist(), colour, width)
    return picture


def test_the_lap_that_other_tests_expect():
    assert true_lap(CIRCUIT, 3 / 20) == LAP


@pytest.mark.parametrize(
    ("seed", "cell", "ink", "width", "ruling", "light"),
    [
        (0, 20, PENCIL, 2, (200, 220, 240), "scan"),
        (1, 14, BLUE, 2, (190, 190, 190), "lamp"),
        (2, 27.5, "black", 12, None, "shadow"),
        (4, 8, (110, 30, 140), 1.6, (200, 220, 240), "scan"),
        (5, 23.62, (60, 150, 240), 4, (170, 215, 175), "shadow"),
        (6, 36, (70, 50, 40), 4, (240, 180, 180), "lamp"),
        (8, 20, "black", 15, (150, 170, 200), "lamp"),
    ],
)
def test_a_drawing_has_the_lap_of_its_true_curves(read, seed, cell, ink, width, ruling, light):
    circuit, origin = random_circuit(seed), (seed * cell / 9, cell / 3)
    picture = drawn(circuit, cell, ink, width, ruling=ruling, origin=origin)
    if light != "scan":
        picture = photographed(picture, seed, shadow=light == "shadow")
    course = read(picture, "PNG" if light == "scan" else "JPEG", cell=cell, origin=origin)
    assert answer(course) == (true_lap(circuit, width / cell), ())


def test_a_paint_programs_hairline_is_closed_where_pixels_meet_at_a_corner(read):
    picture = Image.new("RGB", (520, 400), "white")
    for wall in (CIRCUIT.inner, CIRCUIT.outer):
        picture = with_stroke(picture, wall, "black", 1)
    picture = with_stroke(picture, np.add(CIRCUIT.gate, [(-0.2, 0), (0.2, 0)]), GREEN, 1)
    ImageDraw.Draw(picture).circle(20 * np.array(CIRCUIT.start), 3, RED)
    course = read(picture)
    assert (len(course.obstacles), answer(course)) == (2, (true_lap(CIRCUIT, 1 / 20), ()))


@pytest.mark.parametrize(
    ("tag", "stored"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_a_photo_is_turned_as_its_camera_says(read, scan, tag, stored):
    exif = Image.Exif()
    exif[0x112] = tag
    course = read(scan.transpose(Image.Transpose[stored]), "JPEG", {"exif": exif})
    assert (course.start, course.bounds) == (((21, 10),), read(scan).bounds)
    assert np.array(course._provenance.backdrop.pixels()).shape == (400, 520, 3)


def test_the_table_round_the_paper_is_no_part_of_the_course(read, scan):
    photo = Image.new("RGB", (700, 560), (90, 60, 35))
    photo.paste(scan, (80, 80))
    assert answer(read(photographed(photo), "JPEG")) == (LAP, ())


def test_walls_keep_their_decimals_in_a_course_file(read, scan):
    course = read(scan)
    assert Course.from_text(to_toml(course)) == course
    assert any(x % 1 for x, _ in course.to_data()["obstacles"][0]["wall"])


def test_a_gap_that_opens_a_short_cut_is_reported_with_its_place(read):
    walls = [CIRCUIT.outer, CIRCUIT.inner[:55], CIRCUIT.inner[64:176], CIRCUIT.inner[185:]]
    moves, warnings = answer(read(drawn(CIRCUIT, walls=walls)))
    assert moves < LAP
    places = [warning.split("pixel ")[1].split(";")[0].split(",") for warning in warnings]
    assert np.array(places, float) == pytest.approx(20 * CIRCUIT.inner[[59, 180]], abs=12)


def test_a_gap_that_only_lets_the_car_cut_a_bend_is_reported(read):
    circuit = random_circuit(0)
    walls = [circuit.outer, circuit.inner[:52], circuit.inner[67:]]
    moves, (warning,) = answer(read(drawn(circuit, width=8, walls=walls)))
    assert moves < true_lap(circuit, 8 / 20)
    assert "skims a gap in a wall" in warning


def test_a_wall_that_is_too_pale_is_reported(read):
    sheet, pen = paper(20, ruling=None)
    pen([(12, -1), (12, 15)], (195, 195, 195), 4)
    pen([(20, 2), (20, 6)], GREEN, 4)
    pen([(4, 4)], RED, 8)
    moves, (warning,) = answer(read(sheet.reduce(3), lap=False))
    assert "too pale to be read as a wall" in warning
    assert answer(read(sheet.reduce(3), lap=False, legend={"#c3c3c3": "wall"}))[0] > moves


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (None, {"lap": False}, "reversing over the line; for a whole lap, give --lap"),
        (None, {"cell": 22}, "not on the paper's ruling, which fits --cell 20 --origin 0,0"),
        (None, {"origin": (8, 0)}, "lies between points"),
        (None, {"legend": {"#ff00ff": "road"}}, "nothing in the picture has the legend's colour"),
        (lambda p: p.rotate(2, Image.Resampling.BICUBIC, fillcolor="white"), {}, "is tilted"),
        (lambda p: with_stroke(p, [(1, 0), (1, 9)], RED), {}, "the long red mark at pixel 2"),
        (lambda p: with_stroke(p, [(0, 11.5), (13, 11.5)], "black"), {}, "meet the same wall"),
    ],
)
def test_a_doubtful_drawing_is_warned_of(read, scan, change, options, words):
    _, warnings = answer(read(change(scan) if change else scan, **options))
    assert any(words in warning for warning in warnings)


def test_a_stray_green_mark_moves_no_gate_and_is_named_as_a_finish(read, scan):
    stained = with_stroke(scan, [(5, 10), (5.2, 10)], GREEN)
    with pytest.raises(InputError, match="must be one straight stroke"):
        read(stained)
    assert "small green mark at pixel 102,20" in answer(read(stained, lap=False))[1][0]


def test_a_gate_that_ends_in_the_open_is_warned_of(read):
    sheet, pen = paper(20)
    pen(CIRCUIT.outer, "black", 3)
    pen([(19.5, 10.5)], "black", 10)
    pen([(20, 10.5), (21, 10.5)], GREEN, 3)
    pen([(21, 10)], RED, 8)
    warnings = " ".join(answer(read(sheet.reduce(3)))[1])
    assert "stops short of a wall" in warnings
    assert "ends at a small mark, at pixel 390,210" in warnings


def test_a_start_on_the_gate_needs_a_direction(read, scan):
    options = {"origin": (0, 10), "start": [21, 9]}
    with pytest.raises(InputError, match="give --direction"):
        read(scan, **options)
    for direction, sign in [("anticlockwise", 1), ("clockwise", -1)]:
        result = solve(read(scan, **options, direction=direction), solver="search")
        assert result.moves > 10
        assert np.sign(result.path[3][1] - 9) == sign


def test_a_dark_road_is_read_by_its_legend(read):
    picture = Image.new("RGB", (200, 100), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((10, 25, 190, 75), "#555")
    pen.rectangle((150, 25, 160, 75), GREEN)
    pen.circle((20, 40), 5, RED)
    with pytest.raises(InputError, match=r"not on the start's road.*--legend"):
        read(picture)
    moves, (warning,) = answer(read(picture, lap=False))
    assert (moves, "if the road or the paper's ruling is dark" in warning) == (None, True)
    assert answer(read(picture, lap=False, legend={"#555": "road", "#fff": "wall"})) == (4, ())


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("PNG", {"cell": None, "lap": False}, "give --cell 20 --origin 0,0, and --lap"),
        ("JPEG", {"cell": None, "lap": False}, "give --cell PIXELS"),
        ("PNG", {"cell": None, "lap": False, "format": "drawing"}, "needs --cell"),
        ("PNG", {"cell": 2}, "a square must be from 4 pixels"),
        ("PNG", {"contact": "land"}, "needs touch"),
        ("PNG", {"road": "dark"}, "--road is for a picture with one cell a pixel"),
        ("PNG", {"start": [99, 0]}, "off the picture"),
        ("PNG", {"start": [[21, 8], [21, 11]]}, "both sides of the gate"),
        ("PNG", {"direction": "clockwise"}, "behind the gate"),
        ("PNG", {"legend": {"#dc1e23": "road"}}, "there is no start"),
        ("PNG", {"legend": {"#14963c": "road"}}, "there is no gate"),
        ("PNG", {"legend": {"#f0f": "checkpoint"}}, "there is no such mark"),
    ],
)
def test_what_cannot_be_told_is_asked_for(read, scan, kind, options, words):
    with pytest.raises(InputError, match=words):
        read(scan, kind, **options)


def test_an_oversized_drawing_is_refused_from_its_header(read):
    file = io.BytesIO()
    Image.new("RGB", (8, 8)).save(file, "JPEG")
    jpeg = file.getvalue().replace(b"\x08\x00\x08\x00\x08\x03", b"\x08\xea\x60\xea\x60\x03")
    for content in (jpeg, png(60_000, 60_000, 8, 2, IDAT=b"never decoded")):
        with pytest.raises(InputError, match="60,000 × 60,000 pixels are more than the limit"):
            read(content)


def test_a_damaged_photo_gives_a_course_or_a_clear_error(read, scan):
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x112] = 1
    scan.reduce(4).save(file, "JPEG", exif=exif, quality=90, subsampling=0)
    files = damaged(file.getvalue(), [bytes([n]) for n in range(0, 256, 5)], 50, seed=0)
    assert outcomes(lambda content: read(content, cell=5), files) == {"course", "error"}


def test_scribbles_give_a_course_or_a_clear_error(read):
    def scribble(seed):
        rng, picture = np.random.default_rng(seed), Image.new("RGB", (120, 90), "white")
        pen = ImageDraw.Draw(picture)
        for colour in [*rng.choice(["black", "navy", "grey", "orange", "white"], 3), "green"]:
            points = rng.integers(-10, 130, 2 * rng.integers(2, 4)).tolist()
            pen.line(points, str(colour), int(rng.integers(1, 12)))
        pen.circle(rng.integers(0, 90, 2).tolist(), int(rng.integers(1, 9)), "red")
        read(picture, cell=rng.uniform(4, 30), lap=seed % 2 == 1)

    assert outcomes(scribble, range(60)) == {"course", "error"}
