"""Invented families for `spektra up --demo`. Their chats and documents go through the real pipeline."""
