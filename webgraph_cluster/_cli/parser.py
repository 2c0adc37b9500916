"""The command's arguments and help."""

import argparse
from collections.abc import Callable
from typing import NoReturn

import webgraph_cluster as wc

from .match_command import RULE_FILES

METHODS = ("default", "urlsim", "combined", "ngram", "hits", "kmedoids")

_EXAMPLES = {
    "cluster": [
        "cluster urls.txt -o out",
        "cluster internal_all.csv all_inlinks.csv Pages.csv -o audit --min-size 10",
        "cluster links.tsv pages.csv -o out --method hits -k 20",
        "cluster urls.txt --partition out/pages.csv -o corrected",
    ],
    "keywords": ["keywords sitemap.xml --top 20"],
    "audit": ["audit internal_all.csv all_inlinks.csv Pages.csv -o audit"],
    "compare": [
        "compare january.csv february.csv -o changes",
        "compare 'old/*.csv' 'new/*.csv' -o changes --clustering audit",
    ],
    "match": [
        "match old_urls.txt new_sitemap.xml -o redirects.csv",
        "match redirects.csv --format nginx -o redirects.conf",
    ],
    "assign": [
        "assign out/clustering.json new_urls.txt -o placed",
        "assign out/clustering.json 'crawl/*.parquet' -o placed --scheduler tcp://127.0.0.1:8786",
    ],
    "demo": ["demo -o demo"],
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"webgraph-cluster: {message}. See {self.prog} --help.\n")


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of all the commands."""
    parser = _Parser(
        prog="webgraph-cluster",
        description="Find the topics in a set of web pages from their URLs, links and text.",
        epilog=_examples([lines[0] for lines in _EXAMPLES.values()]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=wc.__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name,
            help=summary,
            description=summary.capitalize() + ".",
            epilog=_examples(_EXAMPLES[name]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name != "keywords":
            replace = "replace files that the command did not write, or that were changed since"
            added.add_argument("--force", action="store_true", help=replace)
        return added

    _cluster_options(
        command("cluster", "find named clusters, and write tables, plots and a report")
    )
    _keyword_options(command("keywords", "print the keywords of a set of pages"))
    _audit_options(command("audit", "find page types, link gaps, orphans and duplicates on a site"))
    _compare_options(command("compare", "tell what changed between two crawls or two periods"))
    _match_options(command("match", "map old addresses to new ones for a site migration"))
    _assign_options(command("assign", "place new pages in saved clusters"))
    demo = command("demo", "cluster the bundled manual, with no file and no network")
    demo.add_argument("-o", "--output", metavar="DIR", default="webgraph-demo", help="%(default)s")
    title = "Clusters of the PostgreSQL 15 manual"
    demo.add_argument("--title", metavar="TEXT", default=title, help="the report's title")
    return parser


def _examples(lines: list[str]) -> str:
    return "examples:\n" + "\n".join(f"  webgraph-cluster {line}" for line in lines)


def _weight(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name, float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write it like links=0.5, not {text!r}") from None


def _cluster_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="URL lists, exports, edge lists, crawls, sitemaps",
    )
    add("-o", "--output", metavar="DIR", required=True, help="the folder for the results")
    add("-k", "--n-clusters", type=int, metavar="N", help="found if not given")
    add(
        "--method",
        choices=METHODS,
        default="default",
        help="urlsim and combined cut an average-link tree. With no -k, hits follows its paper "
        "and the others take the default method's count",
    )
    add(
        "--partition",
        metavar="FILE",
        help="an edited pages.csv: its pages keep their cluster_name, and the rest are placed",
    )
    add("--previous", metavar="FOLDER", help="an earlier result, whose topics and edits are kept")
    add("--title", metavar="TEXT", help="the report's title")
    add("--seed", type=int, default=0)
    add("--label", default="label", metavar="COLUMN", help="true labels, for purity")
    add("--threads", type=int, metavar="N", help="one for each core if not given")
    add = parser.add_argument_group("the default method").add_argument
    _semantic_option(add)
    add("--model", metavar="NAME", help="the hub name or folder of another sentence model")
    add("--resolution", type=float, default=1.0, metavar="R", help="2 is finer, 0.5 coarser")
    add("--min-size", type=int, default=1, metavar="N", help="the fewest pages in a cluster")
    add("--weight", type=_weight, action="append", metavar="SIGNAL=SHARE", help="such as links=0")
    add(
        "--across",
        metavar="COLUMN",
        help="find topics that cut across language, host or a column; none keeps languages apart",
    )
    add("--unweighted", action="store_true", help="count every link alike, whatever its weight")
    _reading_options(parser)


def _keyword_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT")
    add("--top", type=int, default=10, metavar="N", help="%(default)s if not given")
    add("--min-length", type=int, default=2, metavar="N", help="%(default)s if not given")
    add(
        "--measure",
        choices=("urlsim", "text", "combined"),
        default="urlsim",
        help="urlsim scores substrings of URLs; the others, whole words",
    )
    _reading_options(parser)


def _audit_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a site's pages, links and clicks")
    add("-o", "--output", metavar="DIR", required=True, help="the folder for the results")
    add("-k", "--n-clusters", type=int, metavar="N", help="the topics; found if not given")
    _semantic_option(add)
    add("--partition", metavar="FILE", help="your own topics, as an edited pages.csv")
    add("--top", type=int, default=5, metavar="N", help="links to suggest a page: %(default)s")
    add("--title", metavar="TEXT", help="the report's title")
    add("--threads", type=int, metavar="N", help="one for each core if not given")
    _reading_options(parser)


def _compare_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("before", metavar="BEFORE", help="a file, or a pattern in quotes for several")
    add("after", metavar="AFTER", nargs="?", help="not needed if BEFORE compares two periods")
    add("--redirects", metavar="FILE", help="the table of match, to compare page for page")
    add("--title", metavar="TEXT", help="the report's title")
    add("-o", "--output", metavar="DIR", required=True, help="the folder for the results")
    add("--by", choices=("topics", "types"), default="topics", help="%(default)s if not given")
    add("-k", "--n-clusters", type=int, metavar="N", help="the topics; found if not given")
    _semantic_option(add)
    add("--clustering", metavar="FILE", help="saved clusters to use, or the folder that holds them")
    add("--threads", type=int, metavar="N", help="one for each core if not given")
    _reading_options(parser)


def _match_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("old", metavar="OLD", help="a file of the old pages or, alone, an edited table of matches")
    add("new", metavar="NEW", nargs="?", help="a file of the new pages")
    add(
        "-o",
        "--output",
        metavar="FILE",
        default="matches.csv",
        help=".csv, .tsv or .xlsx: %(default)s. With --format, any other name gets the rules alone",
    )
    add("--format", choices=list(RULE_FILES), help="write a server's redirect rules")
    add("--status", metavar="LIST", help="the rows that get a rule: known,sure if not given")
    add(
        "--threshold", type=float, default=0.5, help="the lowest score that is a match: %(default)s"
    )
    _reading_options(parser)


def _assign_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("clustering", metavar="CLUSTERING", help="clustering.json, or the folder that holds it")
    add("inputs", nargs="+", metavar="INPUT")
    add("-o", "--output", metavar="DIR", required=True, help="the folder for the results")
    add("--title", metavar="TEXT", help="the report's title")
    add = parser.add_argument_group("Dask, for CSV or Parquet files of any size").add_argument
    add("--scheduler", metavar="ADDRESS", help="the address of a Dask scheduler")
    add("--output-format", choices=("parquet", "csv"), default="parquet")
    add(
        "--whole-files", action="store_true", help="one partition a file, if cells hold line breaks"
    )
    _reading_options(parser)


def _semantic_option(add: Callable[..., object]) -> None:
    add(
        "--semantic",
        action=argparse.BooleanOptionalAction,
        default="auto",
        help="always use a sentence model, or never use it or the network. By default it reads "
        "English pages with few words, and is fetched once",
    )


def _reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add("--base-url", metavar="URL", help="the address of a folder of HTML, or of bare paths")
    add("--fold", metavar="LIST", help="all, or some of scheme,www,slash,tracking")
    add("--roll-up", choices=("host", "domain"), help="one node for each")
    add("--keep-non-pages", action="store_true", help="keep assets, errors and redirects")
    add("--crawled-only", action="store_true", help="leave out pages that are only link targets")
    add(
        "--exclude",
        action="append",
        metavar="PATTERN",
        help="leave out pages such as '/tag/**'; may be repeated",
    )
    for role in ("url", "source", "target", "title", "text"):
        add(f"--{role}-column", metavar="COLUMN", help="its name, or its place from 0")
    add("--separator", metavar="CHARACTER")
    add("--encoding", metavar="NAME")
