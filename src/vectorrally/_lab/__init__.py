"""What a notebook needs: formulas to read, refinement to watch, and encodings to test."""
