"""Every way to find a path or prove a bound. `table.py` lists them."""
