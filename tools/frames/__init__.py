"""Reaction frames: what a post implies, and how its readers may feel, act and share."""
