"""How much memory the machine can spare."""

from contextlib import suppress
from pathlib import Path

_SHARE = 3 / 4  # of what is free; the rest is left to other programs
# A container's limit and use, in the second and the first version of Linux's control groups.
_CONTROL_GROUPS = (
    ("memory.max", "memory.current", "memory.stat"),
    ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes", "memory/memory.stat"),
)


def spare_megabytes(in_use: int = 0, root: Path = Path("/sys/fs/cgroup")) -> int:
    """What all engines together may take, when they already hold `in_use` bytes."""
    import psutil  # 15 ms, which a short solve never pays

    free = psutil.virtual_memory().available
    for names in _CONTROL_GROUPS:
        with suppress(OSError, ValueError):  # there is no such group, or its limit is "max"
            limit, used, statistics = ((root / name).read_text() for name in names)
            cached = dict(map(str.split, statistics.splitlines())).get("inactive_file", 0)
            free = min(free, int(limit) - int(used) + int(cached))
    return max(int((free + in_use) * _SHARE) // 2**20, 1)
