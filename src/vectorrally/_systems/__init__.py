"""Checking a transition system that is no race: a city's, or a user's own."""
