"""The main directions of a feature matrix, as points for k-means."""

from typing import Any

import numpy as np
from scipy import sparse

from .._features.stacked import Features
from .._support.matrices import scale_rows, squared_lengths, unit

_ITERATIONS = 4
_OVERSAMPLING = 10
# Degrees are padded by this many mean degrees, or tiny cliques would own the main directions.
_DEGREE_PADDING = 10


def embed(features: Features, dimensions: int, rows: np.ndarray) -> np.ndarray:
    """Return points in the directions that `rows` share most."""
    terms, vectors = features
    parts = [np.zeros((features.size, 0), np.float32)]
    if terms[rows].nnz:
        points, strengths = _project_by_sample(_balance(terms), dimensions, rows)
        parts.append(unit(points / strengths) * np.linalg.norm(terms.data))
    if vectors[rows].any():
        points = _project_by_sample(vectors, dimensions, rows)[0]
        parts.append(unit(points) * np.linalg.norm(vectors))
    return unit(np.hstack(parts))


def _project_by_sample(
    matrix: Any, dimensions: int, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    sample = matrix[rows]
    points, strengths = _project(sample, dimensions, np.random.default_rng(0))
    return matrix @ (sample.T @ (points / strengths**2)), strengths


def main_directions(terms: sparse.csr_array, dimensions: int, seed: int) -> np.ndarray:
    """Return the rows on their top singular vectors, each as long as it was."""
    points = _project(terms, dimensions, np.random.default_rng(seed))[0]
    return unit(points) * np.sqrt(squared_lengths(terms))[:, None]


def _balance(terms: sparse.csr_array) -> sparse.csr_array:
    rows, columns = terms.sum(axis=1), terms.sum(axis=0)
    balanced = scale_rows(terms, (rows + _DEGREE_PADDING * rows.mean()) ** -0.5)
    balanced.data *= ((columns + _DEGREE_PADDING * columns.mean()) ** -0.5)[terms.indices]
    return balanced


def _project(
    matrix: Any, dimensions: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows on the top singular vectors of the matrix, and their values.

    This is subspace iteration on the side of the rows alone. scikit-learn's also factorises the
    side of the columns, which takes most of its time when those are many.
    """
    width = min(dimensions + _OVERSAMPLING, *matrix.shape)
    image = rng.standard_normal((matrix.shape[0], width), dtype=np.float32)
    for _ in range(_ITERATIONS):
        basis = _orthonormal(image)
        image = matrix @ (matrix.T @ basis)
    squares, turn = np.linalg.eigh(basis.T.astype(np.float64) @ image)
    top = np.flatnonzero(squares > 1e-5 * squares[-1])[::-1][:dimensions]
    strengths = np.sqrt(squares[top]).astype(np.float32)
    return image @ turn[:, top].astype(np.float32) / strengths, strengths


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    precise = vectors.astype(np.float64)
    squares, turn = np.linalg.eigh(precise.T @ precise)
    kept = squares > 1e-11 * squares[-1]
    return (precise @ (turn[:, kept] / np.sqrt(squares[kept]))).astype(np.float32)
