"""Files for other tools: the formula for one bound, or the whole transition system."""
