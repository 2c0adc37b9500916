"""The user's choices that readers need."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ReadOptions:
    """See `read` for their meaning. `expect` is what the caller knows a table to hold."""

    base_url: str | None = None
    url_column: str | int | None = None
    source_column: str | int | None = None
    target_column: str | int | None = None
    separator: str | None = None
    encoding: str | None = None
    keep_non_pages: bool = False
    threads: int | None = None
    expect: Literal["pages", "links"] | None = None
    # The table is one of several in a workbook or an archive, most of which hold no pages.
    has_siblings: bool = False
    title_column: str | int | None = None
    text_column: str | int | None = None

    def columns(self) -> dict[str, str | int]:
        """Return the columns that the user named, by their roles."""
        roles = "url", "source", "target", "title", "text"
        choices = {role: getattr(self, f"{role}_column") for role in roles}
        return {role: choice for role, choice in choices.items() if choice is not None}
