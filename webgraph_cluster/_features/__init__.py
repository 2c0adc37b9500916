"""Pages as vectors: words, links and embeddings."""
