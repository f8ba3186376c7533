"""The fact-check library: records, sources, importers, index and search."""
