"""Where batches run: in this process, on every core, or on a Dask cluster. All three are executors."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from konsilium.errors import InputError, require_extra
from konsilium.language import Phrase

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
_INTERRUPTED = Phrase(
    "The workers were lost, perhaps for want of memory. What was done is kept; run this again.",
    "Рабочие процессы потеряны, возможно из-за нехватки памяти. Сделанное сохранено; запустите снова.",
)


class InThisProcess(Executor):
    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


@contextmanager
def local_workers(count: int | None, most: int = sys.maxsize) -> Iterator[tuple[Executor, int]]:
    """An executor and how many batches it runs at once. With no count, one for each core, up to `most`."""
    if count != 1:
        # Unlike the standard pool, loky neither forks a process that has threads nor runs the user's script again.
        import loky

        count = count or min(loky.cpu_count(), most)
    if count == 1:
        yield InThisProcess(), 1
        return
    with loky.ProcessPoolExecutor(count, initializer=_end_with, initargs=(os.getpid(),)) as pool:
        try:
            yield pool, count
        except loky.BrokenProcessPool:
            raise InputError(_INTERRUPTED) from None


@contextmanager
def cluster_workers(address: str) -> Iterator[tuple[Executor, int]]:
    require_extra("cluster", "distributed")
    from distributed import Client, KilledWorker
    from distributed.comm import CommClosedError

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        message = Phrase("No Dask scheduler answers at {}.", "По адресу {} не отвечает планировщик Dask.")
        raise InputError(message.format(address)) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            message = Phrase("The Dask scheduler at {} has no workers.", "У планировщика Dask {} нет рабочих узлов.")
            raise InputError(message.format(address)) from None
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (KilledWorker, CancelledError, CommClosedError):
            raise InputError(_INTERRUPTED) from None


def in_order(
    executor: Executor, width: int, work: Callable[[Item], Result], batches: Iterable[Item]
) -> Iterator[Result]:
    """Keeps each worker one batch ahead and no more, so that memory stays flat."""
    running: deque[Future[Result]] = deque()
    for batch in batches:
        running.append(executor.submit(work, batch))
        while running and (len(running) > 2 * width or running[0].done()):
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _end_with(parent: int) -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
