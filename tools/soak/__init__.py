"""A bounded soak on loopback: families chat, delete and erase while every part of the stack fails in turn."""
