"""What a heading says of its figures: a count of traffic, or a rate and what it is a rate of."""

import math
import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import networkx as nx

from .._graph.dates import DATE_RANGE, EARLIER_RANGE, is_earlier_range
from .._graph.values import is_number
from .._text.column_labels import plain_name

TOP_QUERY, TOP_POSITION = "top_query", "top_query_position"
# Search Console's bulk export adds up positions, and counts them from 0.
SUM_POSITION = "sum position"


def _words(spaced: str, unspaced: str) -> re.Pattern[str]:
    """Match whole words, or anywhere in scripts that put no spaces around a word."""
    return re.compile(rf"\b(?:{'|'.join(spaced.split())})\b|{'|'.join(unspaced.split())}")


_CLICKS = _words(
    r"clicks klicks? clics? cliques klikk? klikken klikniecia kliknuti prokliky klikkaukset"
    r" tıklamalar kattintasok clicuri клики кліки κλικ النقرات nhap",
    "クリック数 点击 點擊 클릭 คลิก",
)
_VISITS = _words(
    r"sessions (?:page)?views visits visitors traffic sitzungen (?:seiten)?aufrufe besuche"
    r" besucher vues visites visiteurs sesiones vistas visitas visitantes sessoes visualizacoes"
    r" sessioni visualizzazioni sessies weergaven bezoekers sesje odsłony сеансы просмотры визиты"
    r" посетители wyswietlenia zobrazeni visninger tayangan visningar goruntuleme"
    r" seitenansichten",
    "表示回数 セッション ビュー 浏览次数 浏览量 瀏覽 会话数 工作階段 조회수 세션",
)
# Some languages have one word for these and for views.
_IMPRESSIONS = _words(
    r"impressions impressionen impresiones impressoes impressioni vertoningen gosterimler"
    r" exponeringar eksponeringer nayttokerrat megjelenitesek afisari показы покази εμφανισεις"
    r" wyswietlenia zobrazeni visninger tayangan",
    "表示回数 展示 曝光 노출",
)
_USERS = _words(
    "users visitors nutzer utilisateurs usuarios utenti gebruikers uzytkownicy пользователи",
    r"ユーザー数?$ 用户数?$ 使用者$ 사용자$",
)
_OTHER_COUNTS = _words(
    r"hits conversions revenue entrances transactions events event\scount ereignisanzahl",
    "イベント数",
)
_REQUESTS = re.compile(r"\b(?:hits|requests|bytes|bandwidth)\b")
_SESSIONS = _words("sessions visits sitzungen sesiones sessoes sessioni sessies", "セッション 세션")
_POSITION = _words(
    r"position posicion posicao posizione positie pozycja pozice posisi позиция",
    "掲載順位 排名 排序 게재순위 순위",
)
_CTR = _words(
    r"ctr klickrate click\sthrough taux\sde\sclics", "クリック率 点击率 點閱率 點擊率 클릭률"
)
_OF_SESSIONS = _words(
    r"bounce engagement\srate session\sduration absprungrate rebond rebote rejeicao",
    "直帰率 エンゲージメント率 跳出率 이탈률",
)
_PER = re.compile(r" (?:per|pro|par|por|na|на) (?P<after>.+)|(?P<before>.+?)(?:あたり|당 | basına)")
_RATIO = _words(
    r"\w*rate ratio avg average mean median share percent percentage duration durchschnitt\w*"
    r" \w*dauer anteil taux moyen(?:ne)? duree tasa promedio duracion porcentaje taxa duracao"
    r" gemiddelde? sredni\w* средн\w+ доля",
    "率 平均 割合 每 人均 평균 률 율",
)
_SLASH = re.compile(r"(?<=[^\W\d]) ?/ ?(?=[^\W\d])")
_APART = re.compile(r" \(from .*\)$")
_CHANGE = re.compile(r"\b(?:diff\w*|change)\b")
_TOTAL = re.compile(
    r"\(?(?:(?:grand |sub)?total[es]?|all(?: devices| users)?"
    r"|alle nutzer|tous les utilisateurs|todos los usuarios|tutti gli utenti|すべてのユーザー"
    r"|gesamt|summe|totaal|итого|合計|总计)\)?",
    re.IGNORECASE,
)
_RATE = re.compile(r"(-?\d+(?:[.,]\d+)?)(\s*%)?")
_CLOCK = re.compile(r"\d+(?::\d\d){1,2}")


def rate_number(value: Any) -> float | None:
    """Return the number in a rate: a percentage as a fraction, and a duration in seconds."""
    if not isinstance(value, str):
        return value if type(value) in (int, float) and math.isfinite(value) else None
    if match := _RATE.fullmatch(value):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if _CLOCK.fullmatch(value):
        return sum(int(part) * 60**place for place, part in enumerate(value.split(":")[::-1]))
    return None


def numbers_in(cells: Any) -> Any:
    """Return the figures in a Series or a DataFrame as numbers."""
    return cells.map(rate_number).astype(float)


def is_total(cell: str) -> bool:
    """Tell whether a dimension's value stands for all its values."""
    return bool(_TOTAL.fullmatch(cell))


def kept_apart(column: str, source: str) -> str:
    """Return the heading of a column that is kept apart from another of its name."""
    return f"{column} (from {source})"


def _heading(column: object) -> str:
    """Return the words of a heading that say what it measures."""
    name = plain_name(_SLASH.sub(" per ", _APART.sub("", str(column))).replace("%", " percent "))
    # Neither of these is the position of a page.
    return "" if column == TOP_POSITION or name == SUM_POSITION else name


@lru_cache(maxsize=4_096)
def is_metric(column: str) -> bool:
    """Tell whether a column measures traffic, and so holds no pages."""
    return _names_count(_heading(column)) or _heading(column) in ("ctr", "position")


@lru_cache(maxsize=4_096)
def is_additive(column: str) -> bool:
    """Tell whether a column's numbers make sense summed, as clicks do and positions do not."""
    name = _heading(column)
    is_rate = any(words.search(name) for words in (_PER, _RATIO, _CTR, _POSITION))
    return _names_count(name) and not is_rate


def is_summed(column: str) -> bool:
    """Tell whether a column is summed over a page's rows, as counts and `SUM_POSITION` are."""
    return is_additive(column) or plain_name(str(column)) == SUM_POSITION


def counts_visitors(column: str) -> bool:
    """Tell whether a count is of users or sessions, each of which may be in several rows."""
    return bool(_matching(_USERS, [column]) or _matching(_SESSIONS, [column]))


def counts_requests(columns: Collection[str]) -> bool:
    """Tell whether a table is a server's, which counts the files that pages load as well."""
    return bool(_matching(_REQUESTS, columns))


def main_count(counts: Collection[str]) -> str | None:
    """Return the count to sort pages by: their clicks or, failing those, their visits."""
    ranked = list(filter(is_additive, _plainest_first(counts)))
    return next(iter(_matching(_CLICKS, ranked) or _matching(_VISITS, ranked)), None)


def search_figures(columns: Collection[str]) -> dict[str, str]:
    """Return a table's headings for "clicks", "impressions" and "position", if any."""
    ranked = _plainest_first(columns)
    counts = list(filter(is_additive, ranked))
    found = {
        "clicks": _matching(_CLICKS, counts),
        "impressions": [name for name in counts if name in impressions_among(counts)],
        "position": [n for n in ranked if is_position(n) and "click" not in _heading(n)],
    }
    return {name: headings[0] for name, headings in found.items() if headings}


def _plainest_first(columns: Collection[str]) -> list[str]:
    """Sort headings so that "Clicks" comes before "Mobile clicks" and "Clicks change"."""
    earlier = (compared_ranges(columns) or [{}])[0]
    return sorted(
        (name for name in columns if name not in earlier),
        key=lambda n: (bool(_CHANGE.search(_heading(n)) or EARLIER_RANGE.search(n)), len(n), n),
    )


def traffic_column(G: nx.Graph) -> str | None:
    """Return the attribute to sort a graph's pages by, as reading chose it or by its heading."""
    names = {
        n for page in G.nodes.values() for n in page if isinstance(n, str) and is_number(page[n])
    }
    return (
        chosen if (chosen := G.graph.get("traffic_column")) in names else main_count(sorted(names))
    )


def compared_ranges(columns: Collection[str]) -> tuple[dict[str, str], dict[str, str]] | None:
    """Find a table's figures for an earlier and a later range of dates, by their plain headings.

    Search Console puts each range beside the same headings, and its main range first.
    """
    ranges: dict[str, dict[str, str]] = {}
    for column in filter(is_metric_or_rate, columns):
        found, plain = DATE_RANGE.search(column), DATE_RANGE.sub("", column)
        if found and is_metric_or_rate(plain):
            ranges.setdefault(found[0].strip(), {})[column] = plain.strip(" :-()")
    if len(ranges) != 2:
        return None
    main, other = ranges
    earlier, later = (main, other) if is_earlier_range(main, other) else (other, main)
    return ranges[earlier], ranges[later]


def is_metric_or_rate(column: object) -> bool:
    """Tell whether a heading names a count of traffic, a click-through rate or a position."""
    name = _heading(column)
    return isinstance(column, str) and bool(
        _names_count(name) or _CTR.search(name) or _POSITION.search(name)
    )


def is_position(column: str) -> bool:
    """Tell whether a heading names a page's mean position in search results."""
    return bool(_POSITION.search(_heading(column))) and not is_additive(column)


def impressions_among(counts: Collection[str]) -> list[str]:
    """Return the counts that are impressions. A word that also means views needs clicks beside."""
    found = _matching(_IMPRESSIONS, counts)
    return found if _matching(_CLICKS, counts) else sorted({*found} - {*_matching(_VISITS, found)})


def weight_of(column: str, counts: Collection[str]) -> str | None:
    """Return the count that weights a rate, as impressions do a position, if the table has it."""
    name = _heading(column)
    if column in counts or _CHANGE.search(name):
        return None
    if per := _PER.search(name):
        unit = _stems(per["after"] or per["before"])
        return _nearest(name, [count for count in counts if _stems(_heading(count)) == unit])
    if "click position" in name:
        return _nearest(name, _matching(_CLICKS, counts))
    if _CTR.search(name) or _POSITION.search(name):
        return _nearest(name, impressions_among(counts))
    return _nearest(name, _matching(_SESSIONS, counts)) if _OF_SESSIONS.search(name) else None


def clicks_of(column: str, counts: Collection[str]) -> str | None:
    """Return the clicks that a column is the click-through rate of."""
    name = _heading(column)
    return _nearest(name, _matching(_CLICKS, counts)) if _CTR.search(name) else None


def _names_count(name: str) -> bool:
    return any(
        words.search(name) for words in (_CLICKS, _VISITS, _IMPRESSIONS, _USERS, _OTHER_COUNTS)
    )


def _matching(words: re.Pattern[str], columns: Collection[str]) -> list[str]:
    return [column for column in columns if words.search(_heading(column))]


def _stems(name: str) -> set[str]:
    """Return words less their endings, so that "active user" is "Active users"."""
    return {word[:4] for word in name.split()}


def _nearest(name: str, counts: list[str]) -> str | None:
    """Choose by the words in common, since a comparison has each count for two ranges of dates."""
    words = set(name.split())
    return min(counts, key=lambda c: (len(words ^ set(_heading(c).split())), c), default=None)
