"""Maps of cells, in text or in an array. Each format is one file."""
