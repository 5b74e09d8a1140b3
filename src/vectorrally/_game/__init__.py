"""The game: courses, exact rules, encodings, explicit search and drawing."""
