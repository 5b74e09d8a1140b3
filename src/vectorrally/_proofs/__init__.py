"""Certificates. `check` verifies them, and is trusted; `write` makes them, and is not."""
