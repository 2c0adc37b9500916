"""The steps of the default method that find groups: weigh, then divide."""
