"""Convex pieces of the plane, and whether a move meets one: exact, by cross-multiplying.

A segment misses a convex polygon exactly when one of the polygon's sides, or the segment's own
line, separates them (the separating axis theorem).

A piece also speaks for a whole box of moves. Both answers are sound, and may be "cannot tell":

`always`: from a fixed point, the points hidden behind a convex set form a convex set. So if the
16 corner moves of a box meet the piece, all its moves do.

`never`: the moves of a box fill the convex hull of its two ranges, so they all miss the piece
when a line separates it from both. (That the 16 corner moves miss it would prove nothing.)
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from math import gcd

from vectorrally._errors import InternalError
from vectorrally._game.geometry.exact import Exact, Vertex, on_lattice, scale_of, scaled
from vectorrally._game.geometry.moves import Box, Move, Truth, Whole, larger, no, pick, smaller
from vectorrally._game.geometry.polygons import Point, edges

Side = tuple[int, int, int]  # the half-plane a·x + b·y ≤ c
Extent = tuple[int, int, int, int]


class Piece(ABC):
    extent: Extent  # whole x1, y1, x2, y2; a move whose own extent is apart from it misses
    sides: Sequence[Side] = ()  # half-planes that hold every point where a move can meet it

    @abstractmethod
    def meets(self, move: Move) -> Truth: ...

    def entry(self, move: Move) -> tuple[Whole, Whole]:
        """Where a move that meets the piece first does, as (part, whole) of its length.

        That is where it passes the last of the sides that it starts outside (Cyrus and Beck).
        """
        part, whole = 0, 1
        for a, b, c in self.sides:
            gap, closing = a * move.x + b * move.y - c, -(a * move.vx + b * move.vy)
            later = (closing > 0) & (gap * whole > part * closing)
            part, whole = pick(later, gap, part), pick(later, closing, whole)
        return part, whole

    def surely_meets(self, move: Move) -> bool:
        """Whether the move meets a fixed convex set, all moves through which meet the piece."""
        return bool(self.meets(move))

    def always(self, box: Box) -> bool:
        """True only if every move of the box meets the piece."""
        return all(self.surely_meets(move) for move in box.corner_moves())

    def never(self, box: Box) -> bool:
        """True only if no move of the box meets the piece."""
        return False


class Convex(Piece):
    """A convex polygon, a segment or a point: closed, or only its inside.

    Vertices are anticlockwise, and in units of 1/scale. The scale is even, since grid cells end
    halfway between points, and is 2 unless the shape has finer decimals.
    """

    def __init__(self, vertices: Sequence[Point], scale: int = 2, *, closed: bool = True) -> None:
        self.vertices, self.scale, self.closed = list(dict.fromkeys(vertices)), scale, closed
        xs, ys = zip(*vertices, strict=True)
        left, low, right, high = min(xs), min(ys), max(xs), max(ys)
        self.extent = _extent(left, low, right, high, scale)
        sides = [(scale, 0, right), (-scale, 0, -left), (0, scale, high), (0, -scale, -low)]
        for (x1, y1), (x2, y2) in edges(self.vertices):
            if x1 != x2 and y1 != y2:
                common = gcd(x2 - x1, y2 - y1)
                a, b = (y2 - y1) // common, (x1 - x2) // common
                sides.append((scale * a, scale * b, a * x1 + b * y1))
        self.sides = list(dict.fromkeys(sides))

    @classmethod
    def through(cls, points: Sequence[Vertex], *, closed: bool = True) -> "Convex":
        """From anticlockwise points in the course's own coordinates."""
        return cls(*on_lattice(points, 2), closed=closed)

    @classmethod
    def rectangle(
        cls, x1: int, y1: int, x2: int, y2: int, scale: int = 2, *, closed: bool = True
    ) -> "Convex":
        return cls([(x1, y1), (x2, y1), (x2, y2), (x1, y2)], scale, closed=closed)

    def vertices_at(self, scale: int) -> list[Point]:
        """The vertices in units of 1/scale, for a multiple of its own scale such as a course's."""
        times = scale // self.scale
        return [(times * x, times * y) for x, y in self.vertices]

    @property
    def corners(self) -> list[Point]:
        """The vertices in half units, for code that takes no finer ones."""
        if self.scale != 2:
            raise InternalError("a piece with decimal coordinates was read as if it had none")
        return self.vertices

    @property
    def is_upright(self) -> bool:
        """Whether it is a rectangle with sides along the axes, flat ones included."""
        return len(self.sides) == 4

    def meets(self, move: Move) -> Truth:
        """They meet unless a side of the piece, or the line of the move, separates them."""
        x, y, vx, vy, part, whole = move
        clear = 1 if self.closed else 0  # a closed piece is met by a move that only grazes it
        apart = False
        for a, b, c in self.sides:
            start = a * x + b * y - c
            end = start * whole + (a * vx + b * vy) * part
            apart = apart | ((start >= clear) & (end >= clear))
            if apart is True:
                return False
        all_left = all_right = (vx != 0) | (vy != 0)
        line = self.scale * (vx * y - vy * x)
        for corner_x, corner_y in self.vertices:
            side = vx * corner_y - vy * corner_x - line
            all_left, all_right = all_left & (side >= clear), all_right & (side <= -clear)
        return no(apart | all_left | all_right)

    def never(self, box: Box) -> bool:
        points = box.starts() + box.ends()
        return any(all(a * x + b * y > c for x, y in points) for a, b, c in self.sides) or any(
            self._reach(a, b) < self.scale * min(a * x + b * y for x, y in points)
            for a, b in _hull_normals(box)
        )

    def _reach(self, a: int, b: int) -> int:
        return max(a * x + b * y for x, y in self.vertices)


class Circle(Piece):
    """A disc: closed, or only its inside. `scaled` is its x, y and radius in units of 1/scale."""

    def __init__(self, x: Exact, y: Exact, radius: Exact, *, closed: bool = True) -> None:
        self.scale, self.closed = scale_of((x, y, radius)), closed
        scale = self.scale
        self.scaled = x, y, radius = scaled(x, scale), scaled(y, scale), scaled(radius, scale)
        x1, y1, x2, y2 = x - radius, y - radius, x + radius, y + radius
        self.extent = _extent(x1, y1, x2, y2, scale)
        self.sides = [(scale, 0, x2), (-scale, 0, -x1), (0, scale, y2), (0, -scale, -y1)]

    @property
    def x(self) -> int:
        return self._whole()[0]

    @property
    def y(self) -> int:
        return self._whole()[1]

    @property
    def radius(self) -> int:
        return self._whole()[2]

    def _whole(self) -> tuple[int, int, int]:
        if self.scale != 1:
            raise InternalError("a disc with decimal coordinates was read as if it had none")
        return self.scaled

    def meets(self, move: Move) -> Truth:
        """The move's nearest point to the centre is one of its ends, or abreast of it."""
        x, y, vx, vy, part, whole = move
        (centre_x, centre_y, radius), scale = self.scaled, self.scale
        dx, dy, square = centre_x - scale * x, centre_y - scale * y, radius * radius
        clear = 1 if self.closed else 0  # which turns each < below into ≤
        end_dx, end_dy = dx * whole - vx * (scale * part), dy * whole - vy * (scale * part)
        across = vx * dy - vy * dx
        abreast = (vx * dx + vy * dy > 0) & (vx * end_dx + vy * end_dy < 0)
        return (
            (dx * dx + dy * dy < square + clear)
            | (end_dx * end_dx + end_dy * end_dy < square * whole * whole + clear)
            | (abreast & (across * across < square * (vx * vx + vy * vy) + clear))
        )

    def never(self, box: Box) -> bool:
        (centre_x, centre_y, radius), scale = self.scaled, self.scale
        points = [
            (scale * x - centre_x, scale * y - centre_y) for x, y in box.starts() + box.ends()
        ]
        for a, b in (*_hull_normals(box), *points):
            gap = min(a * x + b * y for x, y in points)
            if gap > 0 and gap * gap > radius * radius * (a * a + b * b):
                return True
        return False


class Seam(Piece):
    """Closes the line between two parts of a polygon, of which only the insides count.

    A move that crosses the line enters a part, so only moves along it are left to catch.
    Its ends are in units of 1/scale.
    """

    def __init__(self, a: Point, b: Point, scale: int = 1) -> None:
        self.a, self.b, self.scale = a, b, scale
        (x1, x2), (y1, y2) = map(sorted, zip(a, b, strict=True))
        self.extent = _extent(x1, y1, x2, y2, scale)

    def meets(self, move: Move) -> Truth:
        dx, dy = self.b[0] - self.a[0], self.b[1] - self.a[1]
        x, y = self.scale * move.x - self.a[0], self.scale * move.y - self.a[1]
        start, length = dx * x + dy * y, dx * dx + dy * dy
        end = start * move.whole + (dx * move.vx + dy * move.vy) * (self.scale * move.part)
        in_line = (dx * y == dy * x) & (dx * move.vy == dy * move.vx)
        return (
            in_line & ((start > 0) | (end > 0)) & ((start < length) | (end < length * move.whole))
        )


class Raster(Piece):
    """A block of cells under `rounded`: a move visits the cells p + floor(i·v/n + 1/2).

    Those samples fall on whole columns (or rows), less than a cell apart. So the block acts as an
    octagon, its centres grown by a diamond of radius 1/2: a move that enters the octagon has a
    sample in the block, at most one sample later, and any sample in the block is in the closed
    octagon. Only moves that graze the octagon need the exact test, and only they depend on
    `halves`, which may round an exact half down where that formula rounds it up.
    """

    def __init__(self, x1: int, y1: int, x2: int, y2: int, halves: str = "up") -> None:
        self.extent, self.halves = (x1, y1, x2, y2), halves
        left, low, right, high = 2 * x1, 2 * y1, 2 * x2, 2 * y2
        octagon = [
            *[(left, low - 1), (right, low - 1), (right + 1, low), (right + 1, high)],
            *[(right, high + 1), (left, high + 1), (left - 1, high), (left - 1, low)],
        ]
        self.inner, self.outer = Convex(octagon, closed=False), Convex(octagon)
        self.sides = self.outer.sides

    def meets(self, move: Move) -> Truth:
        first, last, samples = self._samples(move)
        return (first <= last) & (first * move.whole <= samples * move.part)

    def entry(self, move: Move) -> tuple[Whole, Whole]:
        first, _, samples = self._samples(move)
        return first, samples

    def surely_meets(self, move: Move) -> bool:
        return bool(self.inner.meets(move))

    def never(self, box: Box) -> bool:
        return self.outer.never(box)

    def _samples(self, move: Move) -> tuple[Whole, Whole, Whole]:
        """The first and last i whose cell is in the block, and n."""
        x1, y1, x2, y2 = self.extent
        n = larger(larger(abs(move.vx), abs(move.vy)), 1)
        first, last = 0, n
        axes = (move.x, move.vx, x1, x2), (move.y, move.vy, y1, y2)
        for axis, (start, speed, low, high) in enumerate(axes):
            # The cell is in range when least ≤ 2·i·speed ≤ most.
            least, most = n * (2 * (low - start) - 1), n * (2 * (high - start) + 1) - 1
            shift = pick(self._rounds_down(axis, speed), 1, 0)
            least, most = least + shift, most + shift
            least, most = pick(speed < 0, -most, least), pick(speed < 0, -least, most)
            stride = larger(2 * abs(speed), 1)
            at_rest = pick((least <= 0) & (most >= 0), n, -1)
            first = larger(first, -(-least // stride))
            last = smaller(last, pick(speed == 0, at_rest, most // stride))
        return first, last, n

    def _rounds_down(self, axis: int, speed: Whole) -> Truth:
        return speed > 0 if self.halves == "back" else self.halves == "screen" and axis == 1


def _extent(x1: int, y1: int, x2: int, y2: int, scale: int) -> Extent:
    """The least whole extent round one that is in units of 1/scale."""
    return x1 // scale, y1 // scale, -(-x2 // scale), -(-y2 // scale)


def _hull_normals(box: Box) -> Iterator[Point]:
    """Normals of every edge that the convex hull of the box's two ranges can have."""
    yield from ((1, 0), (-1, 0), (0, 1), (0, -1))
    for x, end_x in zip(box.x, box.end_x, strict=True):
        for y, end_y in zip(box.y, box.end_y, strict=True):
            yield end_y - y, x - end_x
            yield y - end_y, end_x - x
