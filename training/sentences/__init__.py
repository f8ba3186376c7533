"""The heads that sort sentences into kinds and spot possible harm."""
