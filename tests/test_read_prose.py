"""In a column of text, prose that speaks of tags is told from HTML that uses them."""

import pytest

import webgraph_cluster as wc

HTML = "<p>Dry <b>boots</b></p><script>track()</script>"


def texts(*cells):
    G = wc.from_pages({"url": f"https://a.org/{n}", "text": cell} for n, cell in enumerate(cells))
    return [G.nodes[page]["text"] for page in sorted(G)]


@pytest.mark.parametrize(
    "prose",
    [
        "Use <p> for paragraphs and <script> for code. Both are common.",
        "<p> starts a paragraph, and <SCRIPT> runs code.",
        "Use `<p>` and `</p>`, then `<script>` and `</script>`, in that order.",
        "Put text between <p> and </p> and code between <script> and </script> tags.",
        'After <p> comes <script src="a.js"> and the rest.',
        "The\n<p>\nelement and the\n<style>\nelement differ.",
        "A <br> ends a line, and <!-- begins a comment.",
        "A <p> may be in a <nav>, if a<b and List<String> allow.",
        "使用<p>标签和<script>标签之后的文字",
    ],
)
def test_prose_keeps_all_its_text(prose):
    assert texts(prose) == [prose]
    assert texts(prose, HTML) == [prose, "Dry boots"]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("one<br>two <br> three", "one two three"),
        ("<p>one<p>two", "one two"),
        ("<p> one </p>", "one"),
        ("Intro\n<ul>\n<li> one\n<li> two\n</ul> <b>end</b>", "Intro one two end"),
        ('See <a href="/x"> this </a> page', "See this page"),
        ('A <img src="a.png"> B <!-- hidden --> C', "A B C"),
        ("Some <b>bold</b> text <script> track() </script> more", "Some bold text more"),
        ("<p>Cut short</p>\n<script>var a = ", "Cut short"),
        ("<p>Use <script> for code</p><p>More</p>", "Use <script> for code More"),
        ("<p>Use <code><style></code> too</p>", "Use <style> too"),
        ("<p>A <script> tag</p><script>track()</script>", "A <script> tag"),
    ],
)
def test_html_is_read_as_a_browser_shows_it_but_loses_no_text(markup, shown):
    assert texts(markup) == [shown]
