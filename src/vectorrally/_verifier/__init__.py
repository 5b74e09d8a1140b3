"""All that `verify` trusts, beside the rules. It imports no engine and no solver.

`claim` reads a certificate, replays its path, and hands its evidence to one of the checkers.
"""
