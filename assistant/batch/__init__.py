"""Queues: many posts at once, from a file to ranked reports."""
