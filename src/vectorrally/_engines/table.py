"""The table of engines. Each row stands beside its engine's code, and is only listed here."""

from vectorrally._engines import symbolic
from vectorrally._engines.explicit import rows as explicit
from vectorrally._engines.graph import rows as graph
from vectorrally._engines.row import Engine
from vectorrally._engines.tours import rows as tours
from vectorrally._engines.unreachability import rows as unreachability

_ROWS = (*explicit.ROWS, *tours.ROWS, *graph.ROWS, *unreachability.ROWS, *symbolic.ROWS)
ENGINES = {row.name: row for row in _ROWS}


def named_engines() -> dict[str, Engine]:
    """Those that `--solver` can name. They use no back end and no encoding."""
    return {name: engine for name, engine in ENGINES.items() if engine.can_be_named}
