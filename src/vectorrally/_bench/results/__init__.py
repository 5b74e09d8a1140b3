"""The records of runs: storing them, ranking them, and finding the wrong ones."""
