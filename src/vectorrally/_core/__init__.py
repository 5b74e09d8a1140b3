"""Bounded model checking, for any model: it knows no car and imports no solver."""
