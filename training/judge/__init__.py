"""The judge: its examples and its recipe."""
