"""From a file or pasted text to passages that the pipeline reads like messages."""
