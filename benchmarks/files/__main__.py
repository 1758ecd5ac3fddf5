import sys

from benchmarks.files import pdf

if __name__ == "__main__":
    sys.exit(pdf.main())
