"""Pictures of graphs and results."""
