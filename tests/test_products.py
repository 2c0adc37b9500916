import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from webgraph_cluster._support.products import add_products, padded


@st.composite
def matrices(draw):
    """Documents by terms, with some terms rare and some common."""
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    shape = draw(st.integers(1, 30)), draw(st.integers(1, 12))
    is_held = rng.random(shape) < rng.random(shape[1]) ** 2
    return sparse.csr_array((rng.random(shape) * is_held).astype(np.float32))


@given(matrices(), st.integers(0, 30))
def test_products_with_the_first_documents(vectors, width):
    wanted = (vectors @ vectors.T).toarray()[:, :width]
    for postings in (vectors.T.tocsr(), padded(vectors.T.tocsr())):
        out = np.ones(wanted.shape, np.float32)
        add_products(vectors, postings, out)
        np.testing.assert_allclose(out, wanted + 1, 1e-5)
