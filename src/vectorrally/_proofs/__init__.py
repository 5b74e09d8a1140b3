"""Certificates. `verify` and what it imports are trusted; `certify` and `refuting` are not."""
