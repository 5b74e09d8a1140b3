"""A scan or a photo of a course on squared paper, in PNG, PPM or JPEG."""

from vectorrally._errors import InputError
from vectorrally._game.formats.pictures.decoding import kind_of
from vectorrally._game.formats.source import Format, Reading, Source


def claims(source: Source) -> bool:
    return source.squares is not None and kind_of(source.content) is not None


def read(source: Source) -> Reading:
    if source.squares is None:
        raise InputError("a drawing needs --cell PIXELS, the side of a square")
    from vectorrally._game.formats.pictures.tracing import trace
    from vectorrally._game.formats.pictures.track import read_track

    return read_track(trace(source.content, source.squares, source.legend), source.squares, source)


FORMAT = Format("drawing", claims, read, is_drawing=True)
