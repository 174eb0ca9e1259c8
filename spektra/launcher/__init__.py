"""Starts and stops Spektra's processes, and the PostgreSQL and Valkey that it brings along."""


class LaunchError(Exception):
    """Something the operator can put right. The text is shown alone, so it names the remedy."""
