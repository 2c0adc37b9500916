"""What a corpus is: the graph, its views and its arrays."""
