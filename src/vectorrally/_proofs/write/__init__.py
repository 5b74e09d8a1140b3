"""Writing certificates. Nothing here is trusted."""
