import random
import struct
import zlib

import pytest
from PIL import Image

from support.cells import cells_of
from support.paint import painted_bend, png
from vectorrally import InputError, load, solve

COLOURS = {
    "#": (0, 0, 0),
    ".": (255, 255, 255),
    "s": (255, 0, 0),
    "f": (0, 0, 255),
    "g": (0, 255, 0),
}
CELLS = ["#...##", "s.#..f", "..#..#"]


def picture(rows):
    image = Image.new("RGB", (len(rows[0]), len(rows)))
    image.putdata([COLOURS[mark] for row in rows for mark in row])
    return image


@pytest.fixture
def read(tmp_path):
    def read(image, kind="PNG", road=None, **options):
        file = tmp_path / "track"
        if isinstance(image, bytes):
            file.write_bytes(image)
        else:
            image.save(file, kind, **options)
        return cells_of(load(file, road=road))

    return read


@pytest.mark.parametrize(
    ("mode", "kind"), [("RGB", "PNG"), ("RGBA", "PNG"), ("P", "PNG"), ("RGB", "PPM")]
)
def test_a_pixel_is_a_cell(read, mode, kind):
    assert read(picture(CELLS).convert(mode), kind) == CELLS


def test_the_road_is_the_shade_that_joins_start_to_finish(read):
    assert read(picture(["s..g", "..#."])) == ["s..f", "..#."]
    assert read(picture(["s##g", "##.#"])) == ["s..f", "..#."]
    assert read(picture(["s##g", "##.#"]), road="Light") == ["s##f", "##.#"]


def test_a_diagonal_step_joins(read):
    rows = ["s#...", "###..", "...#.", "....f"]
    assert read(picture(rows)) == ["s.###", "...##", "###.#", "####f"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["s..f", "####"], "both the light and the dark pixels join.*--road light|dark"),
        (["s.#f"], "neither light nor dark pixels join.*--road light|dark"),
        (["..f"], "no start; paint it red"),
        (["s.."], "no finish; paint it blue or green"),
    ],
)
def test_what_cannot_be_told_is_asked_for(read, rows, message):
    with pytest.raises(InputError, match=message.replace("|", r"\|")):
        read(picture(rows))


@pytest.mark.parametrize("seed", range(60))
def test_the_flood_fill_agrees_with_one_done_pixel_by_pixel(read, seed):
    rng = random.Random(seed)
    marks = {(x, y): rng.choice("#.") for x in range(12) for y in range(3)}
    marks |= {(0, rng.randrange(3)): "s", (11, rng.randrange(3)): "f"}
    rows = ["".join(marks[x, y] for x in range(12)) for y in range(3)]

    def joins(shade):
        reached = [cell for cell in marks if marks[cell] == "s"]
        for x, y in reached:
            near = [(x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
            reached += [c for c in near if marks.get(c) in (shade, "f") and c not in reached]
        return any(marks[cell] == "f" for cell in reached)

    if joins(".") == joins("#"):
        with pytest.raises(InputError, match="both" if joins(".") else "neither"):
            read(picture(rows))
    else:
        assert read(picture(rows)) == read(picture(rows), road="light" if joins(".") else "dark")


@pytest.mark.parametrize("most", [2, 100, 255, 65535])
def test_a_channel_is_on_from_half_its_maximum(read, most):
    on = (most + 1) // 2
    off = on - 1
    pixels = [(on, off, off), (on, on, off), (off, on, on), (off, off, off), (off, off, on)]
    numbers = " ".join(str(channel) for pixel in pixels for channel in pixel)
    assert read(f"P3\r\n# a comment\r\n5 1\r\n{most}\r\n{numbers}".encode(), road="light") == [
        "s..#f"
    ]


def test_transparency_is_laid_on_white(read):
    image = Image.new("RGBA", (5, 1))
    image.putdata(
        [(255, 0, 0, 128), (0, 0, 0, 0), (0, 0, 0, 127), (0, 0, 0, 128), (0, 0, 255, 255)]
    )
    assert read(image, road="light") == ["s..#f"]


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_a_transparent_colour_is_white(read, mode):
    image = picture(["s#f"]).convert(mode)
    assert read(image, transparency=image.getpixel((1, 0))) == ["s.f"]


def test_sixteen_bit_colour_with_a_transparent_colour(read):
    row = struct.pack(">B12H", 0, 32768, 32767, 0, 0x1234, 0, 0, 0x3400, 0, 0, 0, 0, 32768)
    clear = struct.pack(">3H", 0x1234, 0, 0)
    assert read(png(4, 1, 16, 2, tRNS=clear, IDAT=zlib.compress(row)), road="light") == ["s.#f"]


@pytest.mark.parametrize("clear", [(0, 0, 1), (0x1200, 0, 0), (0x34, 0x34, 0x34)])
def test_a_transparent_colour_of_sixteen_bits_leaves_opaque_black(read, clear):
    row = struct.pack(">B12H", 0, 65535, 0, 0, *clear, 0, 0, 0, 0, 0, 65535)
    content = png(4, 1, 16, 2, tRNS=struct.pack(">3H", *clear), IDAT=zlib.compress(row))
    assert read(content, road="light") == ["s.#f"]


def test_sixteen_bit_grey_with_a_transparent_shade(tmp_path):
    row = struct.pack(">B4H", 0, 65535, 1, 0, 0x4000)
    content = png(4, 1, 16, 0, tRNS=struct.pack(">H", 1), IDAT=zlib.compress(row))
    (tmp_path / "grey.png").write_bytes(content)
    course = load(tmp_path / "grey.png", legend={"#404040": "finish"}, start=[0, 0], road="light")
    assert cells_of(course) == ["s.#f"]


def test_colours_that_a_legend_lacks_are_named(tmp_path):
    picture(["s.fg"]).save(tmp_path / "track.png")
    result = solve(load(tmp_path / "track.png", legend={"#00F": "checkpoint", "#f00": "start"}))
    assert result.moves == 2
    assert "#00ff00 as finish, #ffffff as road" in result.warnings[0]


def test_a_path_between_diagonal_pixels_is_warned_of(tmp_path):
    picture(["s#..", "#...", "..f."]).save(tmp_path / "track.png")
    assert "slips between" in solve(load(tmp_path / "track.png", road="light")).warnings[0]


@pytest.mark.parametrize("mode", ["1", "L", "LA", "I;16"])
def test_a_grey_picture_has_no_start(read, mode):
    with pytest.raises(InputError, match="no start; paint it red"):
        read(Image.new(mode, (3, 3)))


@pytest.mark.parametrize("background", ["white", (0, 0, 0, 0)])
def test_soft_edges_leave_the_stroke_as_road(read, background):
    rows = read(painted_bend(background))
    assert rows[12][4:20] == "sss" + "." * 13
    assert rows[4][20] == rows[5][20] == "f"
    assert {row[:16] for row in rows[:9]} == {"#" * 16}


@pytest.mark.parametrize(
    "content", [png(60_000, 60_000, 8, 2, IDAT=b"never decoded"), b"P6 3000 3000 255 "]
)
def test_an_oversized_picture_is_refused_from_its_header(read, content):
    with pytest.raises(InputError, match="cells are more than the limit"):
        read(content)


@pytest.mark.parametrize("kind", ["GIF", "BMP", "TIFF"])
def test_other_pictures_are_named_as_such(read, kind):
    with pytest.raises(InputError, match="save this one as PNG"):
        read(picture(CELLS), kind)


@pytest.mark.parametrize("kind", ["PNG", "PPM"])
def test_a_damaged_picture_gives_a_course_or_a_clear_error(read, kind, tmp_path):
    picture(CELLS).save(tmp_path / "whole", kind)
    whole, rng, refused = (tmp_path / "whole").read_bytes(), random.Random(kind), 0
    for _ in range(400):
        place = rng.randrange(len(whole))
        rest = whole[place + 1 :] if rng.random() < 0.8 else b""
        try:
            assert read(whole[:place] + rng.randbytes(1) + rest, road="light")
        except InputError:
            refused += 1
    assert 0 < refused < 400
