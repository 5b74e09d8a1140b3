"""Comparing solvers: suites, runs under hard limits, stored results, and reports."""
