"""The posts and the words that show a feeling. Start at `posts`."""
