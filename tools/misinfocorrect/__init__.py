"""Replies to a post, grounded in its fact-checks (MisinfoCorrect)."""
