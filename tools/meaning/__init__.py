"""Makes the table of word vectors that `memories.meaning` ships."""
