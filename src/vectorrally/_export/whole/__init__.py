"""Whole transition systems, for other model checkers. The bad state is the goal."""
