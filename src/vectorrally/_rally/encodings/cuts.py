"""`cuts`: only the linear motion is unrolled, and all geometry is learned as boxes of moves."""

from vectorrally._rally.encodings.base import Encoding


class Cuts(Encoding):
    name = "cuts"
