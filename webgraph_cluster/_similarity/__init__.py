"""How alike pages are: the measures, the signals' weights, and the graph of neighbours."""
