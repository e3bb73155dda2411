"""The embedded back end: an index in one SQLite file."""
