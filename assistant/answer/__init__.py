"""What Postcheck says: typed parts, the wording that fills them, and their Markdown."""
