"""Solving a course: choosing engines, racing them, and reporting the result."""
