"""Keeps writers from removing the files of a store's version, which executors will open by name."""

import fcntl
import os
import warnings
import weakref
from collections.abc import Iterable

from ._errors import Notice

# For each owner, a descriptor for each file, by its device and inode.
_held: weakref.WeakKeyDictionary[object, dict[tuple[int, int], int]] = weakref.WeakKeyDictionary()


def hold(paths: Iterable[bytes], owner: object) -> None:
    """Takes a shared lock on each file, for as long as `owner` lives."""
    if owner not in _held:
        _held[owner] = {}
        weakref.finalize(owner, _close, _held[owner])
    for path in paths:
        try:
            status = os.stat(path)
            if (identity := (status.st_dev, status.st_ino)) not in _held[owner]:
                _held[owner][identity] = os.open(path, os.O_RDONLY)
                fcntl.flock(_held[owner][identity], fcntl.LOCK_SH)
        except OSError as error:
            cure = "the query fails if a writer removes it; sheaf.spark.release frees earlier queries' files"
            warnings.warn(f"cannot hold {os.fsdecode(path)} ({error.strerror}): {cure}", Notice, stacklevel=5)


def let_go(owner: object) -> None:
    _close(_held.get(owner, {}))


def _close(descriptors: dict[tuple[int, int], int]) -> None:
    while descriptors:
        os.close(descriptors.popitem()[1])
