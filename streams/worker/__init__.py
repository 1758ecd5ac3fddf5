"""Claims streams, runs their producers, and commits their frames."""
