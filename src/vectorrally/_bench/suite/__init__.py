"""What is compared: courses, contestants, seeds and limits."""
