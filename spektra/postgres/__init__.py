"""The database engine of the web and worker processes. Django looks for it in `base`."""
