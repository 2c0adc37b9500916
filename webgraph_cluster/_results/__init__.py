"""The frozen objects that algorithms return."""
