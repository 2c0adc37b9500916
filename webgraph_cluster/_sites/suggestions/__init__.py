"""Links that a site lacks, ranked by a model of the links that it has."""
