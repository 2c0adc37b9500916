"""Only a permanent redirect says where a page has moved."""

import json

import pytest

import webgraph_cluster as wc

from .samples import SITE

A, B, C = (f"{SITE}/{name}" for name in "abc")
STATUSES = [(301, True), (308, True), (302, False), (303, False), (307, False)]


def moves(*sources, **options):
    return json.loads(wc.read(*sources, **options).graph.get("redirects", "{}"))


def crawl(status):
    return [{"url": A, "status": status, "redirect url": B}, {"url": B, "status": 200}]


@pytest.mark.parametrize(("status", "is_kept"), STATUSES)
def test_each_kind_of_source(write, status, is_kept):
    response = f"HTTP/1.1 {status} Moved\r\nLocation: /b\r\n\r\n"
    record = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {A}\r\n"
    warc = write(f"{record}Content-Length: {len(response)}\r\n\r\n{response}\r\n\r\n".encode())
    rows = f"HTTP Redirect,{A},{B},200\nHyperlink,{C},{A},{status}\n"
    links = write(f"Type,Source,Destination,Status Code\n{rows}", "links.csv")
    steps = [{"url": B, "redirect_urls": A, "redirect_reasons": status}]
    expected = {A: B} if is_kept else {}
    for source in (crawl(status), warc, links, steps):
        assert moves(source, [B]) == expected
    assert moves(links, keep_non_pages=True) == expected


@pytest.mark.parametrize(("delay", "is_kept"), [(0, True), (3, False)])
def test_only_an_immediate_refresh_is_permanent(write, delay, is_kept):
    page = write(f'<html><meta http-equiv="refresh" content="{delay}; url=/b">', "a")
    assert moves(page, [B], base_url=SITE) == ({A: B} if is_kept else {})


def test_each_step_of_a_chain_has_its_own_status():
    page = {"url": C, "redirect_urls": f"{A}@@{B}", "redirect_reasons": "301@@302"}
    assert moves([page]) == {A: B}


def test_no_status_and_statuses_that_disagree_are_no_move():
    assert moves([{"url": B, "redirect_urls": A}]) == {}
    assert moves(crawl(301), crawl(302)) == moves(crawl(302), crawl(301)) == {}


def test_links_still_follow_a_temporary_redirect():
    assert list(wc.read(crawl(302), [{"source": C, "target": A}]).edges()) == [(C, B)]
