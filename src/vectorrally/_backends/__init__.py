"""Solver back ends, one adapter a file, and running engines under hard limits."""
