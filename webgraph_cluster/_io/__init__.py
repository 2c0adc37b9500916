"""Reading sources and joining them into a graph, and the formats that are written."""
