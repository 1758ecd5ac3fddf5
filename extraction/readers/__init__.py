"""A module or a folder for each kind of file. Each has `read(file: File) -> Content`."""
