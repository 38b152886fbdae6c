"""The SQLite file, and what is held in memory of it."""
