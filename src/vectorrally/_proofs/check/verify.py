"""Kept only until the package's `__init__` names the new home."""

from vectorrally._proofs.verify import Verdict, verify

__all__ = ["Verdict", "verify"]
