"""The result of a solve: its JSON, how it shows itself, and reading one back."""
