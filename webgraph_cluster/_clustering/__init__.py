"""The clustering methods, and the naming of their clusters."""
