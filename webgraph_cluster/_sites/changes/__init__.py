"""What changed between two crawls or two periods."""
