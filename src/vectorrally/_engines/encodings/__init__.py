"""The game as formulas."""
