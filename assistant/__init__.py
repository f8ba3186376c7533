"""Conversation, planner, report and settings, with the page, command line and API as doors."""
