"""Any token under a secret's name is masked, nothing ordinary is, and no page changes for it."""

import random
import string
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text

import webgraph_cluster as wc
from webgraph_cluster._support.masking import masked, masked_value

from .samples import SITE

REPORTED = Path(__file__).parent / "data" / "reported"
ALPHABETS = [
    *("0123456789abcdef", "0123456789ABCDEF", string.digits, string.ascii_letters),
    *(string.ascii_lowercase, string.ascii_uppercase, string.ascii_lowercase + string.digits),
    *(string.ascii_letters + string.digits + more for more in ("", "-_", "+/")),
]
ALWAYS = ["password", "user[pwd]", "access_token", "api-key", "SAMLResponse", "PHPSESSID"]
UNLESS_WORDS = ["key", "code", "state", "sig", "sid", "cookie", "ticket", "auth", "oobCode"]
WORDS = ["oatmeal", "boots", "california", "spring", "keynote", "blue", "photography", "München"]


def token(rng, lengths=(16, 20, 22, 32, 43, 64)):
    return "".join(rng.choices(rng.choice(ALPHABETS), k=rng.choice(lengths)))


def in_any_case(rng, name):
    return "".join(rng.choice([letter.lower(), letter.upper()]) for letter in name)


def test_tokens_are_masked_under_names_in_any_case():
    rng = random.Random(0)
    for _ in range(3_000):
        name, action = (in_any_case(rng, rng.choice(s)) for s in (UNLESS_WORDS, ["unsubscribe"]))
        assert masked(f"{SITE}/?{name}={token(rng)}&n=1") == f"{SITE}/?{name}=***&n=1"
        assert masked(f"{SITE}/{action}/{token(rng).replace('/', '')}") == f"{SITE}/{action}/***"
        name, short = in_any_case(rng, rng.choice(ALWAYS)), token(rng, range(1, 16))
        assert masked(f"{SITE}/?{name}={short}") == f"{SITE}/?{name}=***"
        assert masked_value(short, name) == "***"


@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=4),
    st.sampled_from(["-", "_", "+", "%20"]),
    st.sampled_from([str.lower, str.capitalize]),
    st.sampled_from(UNLESS_WORDS),
)
def test_words_are_not_masked(words, separator, case, name):
    value = separator.join(map(case, words))
    for url in (f"{SITE}/?{name}={value}", f"{SITE}/reset/{value}"):
        assert masked(url) == url


@given(
    st.sampled_from(["/p/", "/presets/", "/?id=", "/?sku=", "/?product_code=", "/?keyword="]),
    st.sampled_from(["Season pass", "H1 headers", "Product code", "State", "Hash", "Sessions"]),
    st.randoms(),
)
def test_ids_and_ordinary_columns_are_not_masked(start, column, rng):
    value = token(rng)
    assert masked(SITE + start + value) == SITE + start + value
    assert masked_value(value, column) == value


def test_numbers_are_masked_unless_they_are_counts():
    cells = {"Password": 1234, "Session ID": 48151623421234, "Tokens": 52_000, "Email": 12}
    assert list(masked_value(cells).values()) == ["***", "***", 52_000, 12]


@pytest.mark.parametrize("seed", range(2))
def test_nothing_shared_holds_a_secret(tmp_path, seed):
    rng, rows, secrets = random.Random(seed), [], []
    for n in range(40):
        own = [token(rng).replace("/", "") for _ in range(3)] + [f"zebulon{n % 2}"]
        name, address = in_any_case(rng, rng.choice(ALWAYS + UNLESS_WORDS)), f"{own[3]}@firm.org"
        url = f"{SITE}/{'boots' if n % 2 else 'tents'}/Verify/{own[0]}?{name}={own[1]}"
        link = rows[-1]["url"] if rows else url
        cells = {"title": f"Ask {address}", "text": f"Write to {address}, or see {url} today."}
        rows.append(cells | {"url": url, "links": link, "Owner": address, "API key": own[2]})
        secrets += own
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        G = wc.read(pd.DataFrame(rows).assign(**{"zebulon0@firm.org": "reviewer"}))
        named, found = wc.from_partition(G, "Owner"), wc.cluster(G, 3)
        for n, groups in enumerate((named, found)):
            groups.save(tmp_path / f"{n}.json")
            wc.write_report(G, groups, tmp_path / f"{n}.html")
            for form in ("gexf", "graphml", "csv"):
                wc.write_graph(G, tmp_path / f"{n}.{form}", groups)
        wc.write_report(G, wc.audit(G), tmp_path / "audit.html")
        wc.write_report(G, wc.compare(G.subgraph(found[0]), G, named), tmp_path / "changes.html")
        axes = [wc.plot_map(G, named), wc.plot_graph(G, named)]
        axes.append(wc.plot_dendrogram(wc.average_link(G)))
    shown = {file.name: file.read_text("utf-8") for file in tmp_path.iterdir()}
    shown["plots"] = " ".join(text.get_text() for ax in axes for text in ax.figure.findobj(Text))
    plt.close("all")
    with pytest.raises(wc.InputError) as error:
        wc.from_partition(G, {rows[0]["url"] + "&more": "a"})
    shown["messages"] = " ".join([str(error.value), *(str(w.message) for w in caught)])
    for name, text in shown.items():
        assert not [s for s in secrets if s.lower()[:12] in text.lower()], name
    assert len(set(wc.Clustering.load(tmp_path / "0.json").names)) == 2


def test_a_pages_text_stays_whole():
    table = pd.read_csv(REPORTED / "text_cut_at_sign.csv")
    G = wc.read(REPORTED / "text_cut_at_sign.csv")
    assert dict(G.nodes(data="text")) == dict(zip(table["url"], table["text"], strict=True))
    assert masked(table["text"][0]) == table["text"][0].replace("help@shop.example", "***")


@pytest.mark.parametrize(
    "text",
    [
        "http://localhost:PORT/admin is the place, or else write to help@shop.example",
        "Open http://localhost:PORT/users/@me now",
        "Open http://a.example,help@shop.example or http://a.example:80,help@shop.example",
        "Contact:help@shop.example: we answer //todo: ask @ann",
    ],
)
def test_prose_is_not_taken_for_a_password(text):
    assert wc.from_pages([{"url": SITE, "text": text}]).nodes[f"{SITE}/"]["text"] == text


@pytest.mark.parametrize("password", ["SECRET", "my SECRET", "a@SECRET", "SECRET#1", "SE/CRET"])
def test_a_password_of_any_shape_is_not_kept(password):
    G = wc.from_pages([{"url": SITE, "seen": f"https://bob:{password}@a.example/x"}])
    assert G.nodes[f"{SITE}/"]["seen"] == "https://a.example/x"


def test_handles_make_topics():
    groups = wc.cluster(wc.read(REPORTED / "handles_in_paths.txt"))
    topics = sorted(sorted({url.split("/")[4].split("@")[0] for url in group}) for group in groups)
    assert topics == [["astronomy"], ["cycling"], ["gardening"]]
