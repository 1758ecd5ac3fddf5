"""Where a child process starts. It ties itself to the server before its slow imports."""

import importlib
import sys

from providers.local.parent import Parent

if __name__ == "__main__":
    parent = Parent()
    importlib.import_module(f"{__package__}.{sys.argv[1]}").main(parent, *sys.argv[2:])
