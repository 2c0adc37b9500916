"""The first paper's measure and keywords: a plain statement, then the kernels."""
