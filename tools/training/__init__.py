"""Trains and exports the built-in extractor's tagger."""
