"""Certificates as users meet them: writing one, and running the verifier under limits."""
