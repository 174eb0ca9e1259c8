"""Spektra beside mem0, each in its own environment and process, on one PostgreSQL."""
