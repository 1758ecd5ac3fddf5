"""All that needs the `mcp` package. It is imported by `loading`, and nowhere else."""
