"""The steps of the default method, on matrices of features."""
