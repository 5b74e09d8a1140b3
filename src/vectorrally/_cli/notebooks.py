"""`vectorrally notebooks`."""

import os
import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument

from vectorrally._errors import InputError
from vectorrally._shipped import shipped


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="Made if it does not exist.")],
) -> None:
    """Copy the example notebooks into a folder. A file that is already there is kept.

    Example: vectorrally notebooks my-notebooks
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in sorted(shipped("notebooks").glob("*.ipynb")):
            copy = folder / notebook.name
            if os.path.lexists(copy):
                print(f"kept   {copy}, which is already there")
                continue
            with copy.open("xb") as file:
                file.write(notebook.read_bytes())
            print(f"copied {copy}")
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    if find_spec("jupyterlab") is None:
        print('\nGet JupyterLab with: pip install ".[notebooks]" (in a clone of vectorrally)')
    print(f"\nOpen them with: jupyter lab {shlex.quote(str(folder))}")
