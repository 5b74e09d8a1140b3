"""Exact plane geometry: shapes, their convex pieces, and whether a move meets one."""
