"""The planner's model-written turns and its recipe."""
