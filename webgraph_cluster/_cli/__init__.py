"""The webgraph-cluster command, built on the public API alone."""
