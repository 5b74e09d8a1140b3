"""Writing the text files of a certificate."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vectorrally._failures import GaveUpError
from vectorrally._files import MAX_FILE_BYTES
from vectorrally._verifier import folder


def write_json(file: Path, entries: dict[str, Any]) -> None:
    """One key a line; a list of tables has one table a line."""

    def spell(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    lines = (f' "{k}": {spell(v)}' for k, v in {"format": folder.FORMAT, **entries}.items())
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    write_lines(file, [text.encode()], limit=MAX_FILE_BYTES)


def write_lines(file: Path, lines: Iterable[bytes], limit: int = folder.MAX_BYTES) -> None:
    with file.open("wb") as stream:
        stream.writelines(lines)
        if stream.tell() > limit:
            raise GaveUpError(f"{file.name} is over the limit of {limit // 2**20:,} MB")
