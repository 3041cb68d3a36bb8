"""Keeps the garbage collector from going over dictionaries and word caches, which hold no garbage."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_PER_COLLECTION = 500_000
_MANY_OBJECTS = 50_000


@contextmanager
def collector_spared() -> Iterator[None]:
    """Collect garbage less often: it would cost a tenth of a run, and a third of compiling the vocabulary."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
            # This moves the new caches to the oldest generation without going over them.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)


def spare_collector_until_exit() -> None:
    """For a command, whose caches are of use until the process ends."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)
