"""The chat page, and the server that holds it and the HTTP API."""
