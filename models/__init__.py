"""Networks and runtimes. Nothing here knows about posts or fact-checks."""
