"""The eager pedestrian: a hybrid model of an actor who hurries through a grid of streets."""

from vectorrally._city.model import QUERIES
from vectorrally._city.public import EXAMPLES, City, load
from vectorrally._city.result import Result
from vectorrally._city.simulator import Moment, simulate
from vectorrally._city.solve import solve
from vectorrally._city.system import system

__all__ = ["EXAMPLES", "QUERIES", "City", "Moment", "Result", "load", "simulate", "solve", "system"]
