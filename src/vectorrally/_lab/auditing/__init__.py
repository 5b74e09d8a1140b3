"""Searching an encoding for a step on which it and the rules differ."""
