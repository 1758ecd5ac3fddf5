"""Copies of a file for people other than its uploader, in which no photo notes its place or its time."""
