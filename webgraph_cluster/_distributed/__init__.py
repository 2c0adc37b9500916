"""The same kernels on Dask collections."""
