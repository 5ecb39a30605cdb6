"""Keeps writers from removing the files of a store's version, which executors will open by name."""

import contextlib
import fcntl
import os
import weakref
from collections.abc import Iterable

# For each owner, a descriptor for each file, by its device and inode.
_held: weakref.WeakKeyDictionary[object, dict[tuple[int, int], int]] = weakref.WeakKeyDictionary()


def hold(paths: Iterable[bytes], owner: object) -> None:
    """Takes a shared lock on each file, for as long as `owner` lives."""
    if owner not in _held:
        _held[owner] = {}
        weakref.finalize(owner, _close, _held[owner].values())
    for path in paths:
        # Without the lock, a query either finds its files all the same or says that they are gone.
        with contextlib.suppress(OSError):
            status = os.stat(path)
            if (identity := (status.st_dev, status.st_ino)) not in _held[owner]:
                _held[owner][identity] = os.open(path, os.O_RDONLY)
                fcntl.flock(_held[owner][identity], fcntl.LOCK_SH)


def _close(descriptors: Iterable[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
