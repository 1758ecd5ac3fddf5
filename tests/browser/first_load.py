"""The budget for what a page fetches before it can be used."""

SCRIPT_BYTES_LIMIT = 100_000
SCRIPT_BYTES = """
    performance.getEntriesByType("resource")
        .filter(({ name }) => new URL(name).pathname.endsWith(".js"))
        .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)
"""
