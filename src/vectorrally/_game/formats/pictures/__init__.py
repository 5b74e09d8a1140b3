"""Pictures: a map with one cell to a pixel, or a drawing on squared paper."""
