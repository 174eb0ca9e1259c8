"""What we learned, and the ways to read, correct and erase it."""
