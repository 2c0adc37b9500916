"""Parsing many pages, in several processes once there are enough to repay starting them."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ..._support.parallel import thread_count
from ..contents import page_text
from ..options import ReadOptions
from .html_page import HtmlPage, parse_html

_TASK_BYTES = 1 << 20
# This many tasks are read ahead, which bounds the memory that unparsed pages hold.
_TASKS_AT_ONCE = 128
# With fewer tasks than this, starting other processes takes longer than the work.
_LEAST_SHARED_TASKS = 24


class Markup(NamedTuple):
    """A page as it was saved, with its URL or its file's name, and the headers that matter."""

    name: str
    data: bytes
    media_type: str | None = None
    robots_header: str = ""
    is_html: bool = True


def parsed(markups: Iterable[Markup], options: ReadOptions) -> Iterator[tuple[str, HtmlPage]]:
    """Yield each page's name and its content, in order."""
    from joblib import Parallel, delayed

    all_tasks, cores = _tasks(markups), thread_count(options.threads)
    while tasks := list(islice(all_tasks, _TASKS_AT_ONCE)):
        # Walking a page's elements holds the GIL, so threads would not help.
        workers = Parallel(cores if len(tasks) >= _LEAST_SHARED_TASKS else 1, return_as="generator")
        yield from chain.from_iterable(
            workers(delayed(_parse)(task, options.encoding) for task in tasks)
        )


def _tasks(markups: Iterable[Markup]) -> Iterator[list[Markup]]:
    task, size = [], 0
    for markup in markups:
        task.append(markup)
        size += len(markup.data)
        if size >= _TASK_BYTES:
            yield task
            task, size = [], 0
    if task:
        yield task


def _parse(markups: list[Markup], encoding: str | None) -> list[tuple[str, HtmlPage]]:
    pages = []
    for name, data, media_type, robots_header, is_html in markups:
        text = page_text(data, encoding, media_type)
        pages.append((name, parse_html(text, robots_header) if is_html else HtmlPage(text=text)))
    return pages
