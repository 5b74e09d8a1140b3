"""Showing stored runs: plots, a page, a spreadsheet, and what changed."""
