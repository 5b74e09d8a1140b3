"""Evidence for a lower bound: a formula that every short race satisfies, and its refutation."""
