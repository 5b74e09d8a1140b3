"""The limit on the size of an exported formula."""

from vectorrally._errors import InputError

MAX_BYTES = 200 * 10**6


def check_size(moves: int, bytes_per_move: int) -> None:
    if (size := max(moves, 1) * bytes_per_move) > MAX_BYTES:
        raise InputError(
            f"the formula would take about {size / 10**6:,.0f} MB, over the limit of "
            f"{MAX_BYTES // 10**6} MB; up to {MAX_BYTES // bytes_per_move:,} moves would fit"
        )
