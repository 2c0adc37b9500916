"""A file past the limit is refused before it is read."""

import gzip
import os
import sys

import pytest

import webgraph_cluster as wc
from webgraph_cluster._io.contents import read_bytes
from webgraph_cluster._support import files


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")
@pytest.mark.parametrize("start", ["url\nhttps://a.org/\n", '[{"url": ', "<urlset>", "PAR1"])
def test_a_huge_plain_file_is_refused_by_its_size(write, monkeypatch, start):
    path, sizes = write(start), []
    os.truncate(path, 5 * 2**30)

    def counting(stream, buffer, readinto=files._Guarded.readinto):
        sizes.append(readinto(stream, buffer))
        assert sum(sizes) < 2**21
        return sizes[-1]

    monkeypatch.setattr(files._Guarded, "readinto", counting)
    with pytest.raises(wc.InputError, match="over the limit"):
        wc.read(path)
    assert 0 < sum(sizes) < 2**21


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_limit_counts_unpacked_bytes(write, pack):
    path = write(pack(b"a" * 1_000))
    assert len(read_bytes(path, 1_000)) == 1_000
    with pytest.raises(wc.InputError, match="over the limit"):
        read_bytes(path, 999)
