"""SQLite's files: the space that they take, and the deleted bytes that they keep."""
