"""A query's answer."""

from typing import Literal

from ._call import Call
from ._errors import QueryError

TextLayout = Literal["plain", "view", "dictionary"]
# In the order of their numbers in sheaf.h.
_TEXT_LAYOUTS = ("plain", "view", "dictionary")


class Result:
    """Rows in memory, which can be read as an Arrow stream any number of times."""

    __module__ = "sheaf"

    def __init__(self, call: Call, text_layout: TextLayout = "plain") -> None:
        self._call = call
        self._text_layout = _TEXT_LAYOUTS.index(text_layout)

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._call.column_names

    def with_text(self, layout: TextLayout) -> "Result":
        """The same rows, with text as large strings (the default), string views or dictionary arrays."""
        if layout not in _TEXT_LAYOUTS:
            raise QueryError(f"with_text takes plain, view or dictionary, not {layout!r}")
        return Result(self._call, layout)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        # The protocol lets a producer ignore the request; consumers then cast.
        return self._call.capsule(self._text_layout)

    def __len__(self) -> int:
        return self._call.row_count

    def __repr__(self) -> str:
        table = self._call.preview().rstrip() if self.columns else ""
        return table or f"<sheaf.Result of {len(self)} rows>"
