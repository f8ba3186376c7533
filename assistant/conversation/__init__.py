"""A conversation: its planner, its turn and its saved record."""
