"""Spreadsheets. Each format's reader fills a `Workbook` with what its cells show, and `grid` writes that."""
