"""Fast grouping of files, stores and data frames, in first-seen order.

Keywords are the flags of the `sheaf` command, with `_` for `-`. Sources and results speak Arrow's
stream protocol, so Polars, pandas, pyarrow and DuckDB work on both sides.
"""

from ._call import ArrowStream
from ._errors import DataError, Error, Notice, QueryError
from ._queries import group, rows, sections, write
from ._result import Result

__all__ = [
    "ArrowStream",
    "DataError",
    "Error",
    "Notice",
    "QueryError",
    "Result",
    "group",
    "rows",
    "sections",
    "write",
]
