"""One reader for each format. `pdf` and `word` are only ever imported by the process that `__main__` starts."""
