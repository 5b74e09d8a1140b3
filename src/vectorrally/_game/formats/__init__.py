"""Readers, each of which turns a file into the keys of a course. `table.py` lists them."""
