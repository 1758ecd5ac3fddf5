"""Turns a file's bytes into what a model reads. It runs in a child process, without Django."""
