"""An audit and a comparison say nothing that an analyst would have to explain away."""

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._sites.page_kinds import UTILITY, home_and_utility_pages

from .samples import SITE
from .test_audit import SUBJECTS

pytestmark = pytest.mark.filterwarnings("ignore::webgraph_cluster.WebgraphWarning")

POSTS = {f"{SITE}/{name}/{n}": words for name, words in SUBJECTS.items() for n in range(8)}
KNEE, OTHER_KNEE = f"{SITE}/knee/0", f"{SITE}/knee/1"


def site(more=(), links=(), clicks=1):
    pages = [{"url": url, "title": f"{t} {url[-1]}", "Clicks": clicks} for url, t in POSTS.items()]
    home = {"url": f"{SITE}/", "title": SUBJECTS["knee"], "Clicks": 100 * clicks}
    return wc.from_pages([home, *pages, *more], [*((f"{SITE}/", url) for url in POSTS), *links])


def audit(G):
    return wc.audit(G, n_clusters=3, semantic=False)


def test_both_ends_of_a_suggestion_are_real_pages_and_its_source_can_be_reached():
    paths = ["404.html", "contact?intent=a", "contact?intent=b", "?utm_source=gmb", "oops"]
    paths += ["knee/list?a=1", "knee/list?a=2"]
    unfit = [{"url": f"{SITE}/{path}", "title": SUBJECTS["knee"]} for path in paths]
    unfit[4]["title"] = "Page not found | " + SUBJECTS["knee"]
    orphans = [{"url": f"{SITE}/knee/lost-{n}", "title": SUBJECTS["knee"]} for n in "ab"]
    links = [(KNEE, page["url"]) for page in unfit] + [(KNEE, f"{SITE}/knee/never-crawled")]
    G = site([*unfit, *orphans], [*links, (orphans[0]["url"], orphans[1]["url"])])
    for table in (audit(G).link_suggestions, wc.suggest_links(G)):
        assert set(table["source"]) <= set(POSTS)
        assert set(table["target"]) - set(POSTS) <= {page["url"] for page in orphans}
    assert audit(G).orphans["link_from"].item() in POSTS


def test_a_url_with_tracking_is_its_page():
    tracked = [
        {"url": f"{KNEE}?utm_source=gmb", "Clicks": 5},
        {"url": f"{SITE}/knee/lost?gclid=1", "Clicks": 2},
        {"url": f"{SITE}/knee/lost?utm_medium=mail", "Clicks": 4},
        {"url": f"{SITE}/knee/linked", "title": "Knee brace"},
    ]
    G = site(tracked, [(KNEE, f"{SITE}/knee/linked?utm_source=menu")])
    found = audit(G)
    assert not any("?" in page for page in found.topics.membership)
    assert found.orphans[["url", "Clicks"]].values.tolist() == [[f"{SITE}/knee/lost", 6]]
    changes = wc.compare(site(), site(tracked[:1]), audit(site()))
    assert changes[["added", "Clicks_change"]].sum().tolist() == [0, 5]


def test_the_home_page_and_the_utility_pages_take_no_topics_clicks():
    def utility(*paths):
        return [{"url": f"{SITE}/{p}", "title": SUBJECTS["skin"], "Clicks": 10} for p in paths]

    subdomain = [{"url": "https://blog.example.com/skin/x", "title": SUBJECTS["skin"]}]
    before = site([*subdomain, *utility("contact")])
    after = site([*subdomain, *utility("contact", "privacy-policy/")], clicks=2)
    table = wc.compare(before, after, audit(before)).set_index("name")
    assert table["Clicks_change"].to_dict().items() >= {("(home page)", 100), (UTILITY, 10)}
    assert sorted(table["Clicks_change"]) == [8, 8, 8, 10, 100]


@pytest.mark.parametrize(
    ("path", "is_utility"),
    [
        *((path, True) for path in ("contact-us/", "de/impressum.html", "account/orders/7")),
        *((path, True) for path in ("pages/privacy-policy", "terms-and-conditions", "cart?add=1")),
        *((path, False) for path in ("contact-lenses", "blog/privacy", "cookies", "accounting")),
    ],
)
def test_utility_pages_are_known_by_their_whole_names(path, is_utility):
    assert (UTILITY in home_and_utility_pages(site([{"url": f"{SITE}/{path}"}]))) == is_utility


def test_canonicals_on_another_domain_are_a_finding():
    canonicals = {"a": "https://old.test/a", "b": "https://www.example.com/b", "c": "/knee/0"}
    more = [{"url": f"{SITE}/{path}", "canonical": url} for path, url in canonicals.items()]
    found = audit(site(more))
    assert found.canonicals[["url", "canonical"]].values.tolist() == [
        [f"{SITE}/a", canonicals["a"]]
    ]
    assert "canonicals" in audit(site()).unchecked


@pytest.mark.parametrize("keep_non_pages", [False, True])
def test_links_that_end_in_an_error_are_a_finding(keep_non_pages):
    answers = {OTHER_KNEE: 200, f"{SITE}/gone": 404, "https://social.test/us": 403}
    links = pd.DataFrame(
        {
            "Type": "Hyperlink",
            "Source": KNEE,
            "Destination": url,
            "Anchor": "see",
            "Status Code": code,
        }
        for url, code in answers.items()
    )
    pages = pd.DataFrame(
        {"Address": [KNEE, f"{SITE}/gone", f"{SITE}/lost"], "Status Code": [200, 404, 410]}
    )
    table = wc.audit(wc.read(pages, links, keep_non_pages=keep_non_pages)).broken_links
    assert table.values.tolist() == [
        [KNEE, f"{SITE}/gone", 404, "see"],
        [None, f"{SITE}/lost", 410, ""],
    ]


def test_a_link_is_broken_if_its_redirect_is():
    pages = pd.DataFrame(
        {
            "Address": [KNEE, f"{SITE}/old", f"{SITE}/gone"],
            "Status Code": [200, 301, 404],
            "Redirect URL": ["", f"{SITE}/gone", ""],
        }
    )
    links = pd.DataFrame({"Source": [KNEE], "Destination": [f"{SITE}/old"]})
    table = wc.audit(wc.read(pages, links)).broken_links
    assert table.values.tolist() == [[KNEE, f"{SITE}/old", 404, ""]]


def test_a_page_that_only_excluded_pages_link_to_is_no_orphan():
    links = [
        (f"{SITE}/", f"{SITE}/tag/knee"),
        (f"{SITE}/tag/knee", KNEE),
        (f"{SITE}/", f"{SITE}/a"),
    ]
    G = wc.read(pd.DataFrame(links, columns=["source", "target"]), exclude="/tag/**")
    assert KNEE in G
    assert wc.audit(G).orphans.empty


def test_a_crawl_that_runs_past_midnight_has_no_timeline():
    times = {url: f"2026-03-0{1 + n % 2} 10:00:00" for n, url in enumerate(POSTS)}
    G = wc.from_pages({"url": url, "Crawl Timestamp": time} for url, time in times.items())
    with pytest.raises(wc.InputError, match="plainly their date"):
        wc.timeline(G, [set(G)])
    assert wc.timeline(G, [set(G)], by="Crawl Timestamp")["period"].nunique() == 2


def test_a_site_that_only_excluded_pages_link_to_is_not_the_clients():
    links = [
        (f"{SITE}/", f"{SITE}/tag/a"),
        (f"{SITE}/tag/a", "https://other.test/"),
        (f"{SITE}/", KNEE),
    ]
    found = wc.audit(wc.read(pd.DataFrame(links, columns=["source", "target"]), exclude="/tag/**"))
    assert set(found.topics.membership) == {f"{SITE}/", KNEE}
    assert "Pages that were excluded, and so are in no figure here: 1." in found.notes


@pytest.mark.parametrize("home", ["/", "/index.html", "/default.aspx"])
def test_the_home_page_is_no_orphan_under_any_name_but_a_route_on_it_is(home):
    lost = [f"{SITE}/#/pricing", f"{SITE}/?p=7", f"{SITE}/boots/index.html"]
    found = wc.audit(wc.from_pages(lost, [(SITE + home, post) for post in POSTS]), top=0)
    assert found.topics[found.topics.names.index("(home page)")] == {SITE + home}
    assert set(found.orphans["url"]) == set(lost)
