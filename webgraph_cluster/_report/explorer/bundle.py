"""The script's modules as one text, since a report is one file and loads nothing."""

import re
from graphlib import TopologicalSorter
from importlib.resources import files

_IMPORT = re.compile(r'^import [^;]+ from "\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?!default)", re.MULTILINE)


def asset(name: str) -> str:
    """Return one of the explorer's files."""
    return files(__package__).joinpath("script", name).read_text(encoding="utf-8")


def bundle(entry: str) -> str:
    """Join a module and those that it imports. Their top-level names must all differ."""
    sources, waiting = {}, [entry]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = asset(name)
            waiting += _IMPORT.findall(sources[name])
    order = TopologicalSorter({name: _IMPORT.findall(text) for name, text in sources.items()})
    return "\n".join(
        _EXPORT.sub("", _IMPORT.sub("", sources[name])) for name in order.static_order()
    )
