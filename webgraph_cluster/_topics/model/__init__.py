"""The fitted model: building it from any labels, scoring pages with it, and changing it."""
