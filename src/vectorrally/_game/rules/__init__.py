"""A course, and the one statement of its rules. Nothing here searches or solves."""
