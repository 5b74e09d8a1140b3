"""Finding the files that are kept beside the source, and that a wheel carries in `_data`."""

from pathlib import Path

_IN_CHECKOUT = {
    "notebooks": "notebooks",
    "peers": "benchmarks/peers",
    "suites": "benchmarks/suites",
}


def shipped(name: str) -> Path:
    """The folder "notebooks", "peers" or "suites", in an installed copy or in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parents[1] / _IN_CHECKOUT[name]
