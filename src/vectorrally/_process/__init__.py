"""Running work in child processes, under limits that the parent enforces."""
