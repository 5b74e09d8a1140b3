"""What can be asked of a course, besides its minimum."""
