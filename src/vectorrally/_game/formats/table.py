"""The table of readers, and the choice among them."""

from collections.abc import Callable

from vectorrally._game.formats import document, headed, headless, image
from vectorrally._game.formats.source import Reading, Source

# Tried in this order, on the content alone. A reader returns None for another format's file,
# and what none of them claims is a grid with no header.
READERS: tuple[Callable[[Source], Reading | None], ...] = (
    image.read,
    document.read,
    headed.read_barto,
    headed.read_mdplib,
    headed.read_jhu,
    headed.read_zmdp,
)


def read(source: Source) -> Reading:
    """The keys of the course in a file, by the first reader that claims it."""
    for reader in READERS:
        if reading := reader(source):
            return reading
    return headless.read(source)
