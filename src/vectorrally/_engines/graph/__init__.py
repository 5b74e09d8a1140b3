"""The graph of a race's states, in NumPy. Slower than `explicit`, and it takes every rule."""
