"""Verdicts: find the claims in a post and match them with published fact-checks."""
