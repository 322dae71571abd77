"""Turning messages into texts, on several cores where there are many."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from ..._core.inputs import BayesError
from ..._mail.message import mail_text

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

BATCH_BYTES = 500_000
# Starting other processes takes about as long as decoding this many batches.
FEWEST_SHARED_BATCHES = 4
# One process reads the files, and cannot keep more than these busy.
MOST_WORKERS = 4


class Document(NamedTuple):
    """A text, and where it came from."""

    name: str
    text: str
    is_line: bool = False


class Undecoded(NamedTuple):
    """The bytes of a message, and where they came from."""

    name: str
    raw: bytes


Batch = list[Document | Undecoded]


def decode(found: Document | Undecoded, encoding: str | None) -> Document:
    if isinstance(found, Document):
        return found
    try:
        return Document(found.name, mail_text(found.raw, encoding or "utf-8"))
    except BayesError as error:
        raise BayesError(f"{found.name}: {error}") from None


def decode_batch(batch: Batch, encoding: str | None) -> list[Document]:
    return [decode(found, encoding) for found in batch]


def decode_on_all_cores(
    everything: Iterable[Document | Undecoded], encoding: str | None
) -> Iterator[Document]:
    """Decode in order. Only a few batches of raw mail are ever held in memory."""
    batches = in_batches(everything)
    first = list(islice(batches, FEWEST_SHARED_BATCHES))
    workers = start_workers() if len(first) == FEWEST_SHARED_BATCHES else None
    if workers is None:
        for batch in chain(first, batches):
            yield from decode_batch(batch, encoding)
        return

    with workers:
        waiting: deque[Future[list[Document]]] = deque()
        for batch in chain(first, batches):
            waiting.append(workers.submit(decode_batch, batch, encoding))
            if len(waiting) > 2 * MOST_WORKERS:
                yield from waiting.popleft().result()
        for future in waiting:
            yield from future.result()


def in_batches(everything: Iterable[Document | Undecoded]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for found in everything:
        batch.append(found)
        if isinstance(found, Undecoded):
            size += len(found.raw)
        if size >= BATCH_BYTES:
            yield batch
            batch = []
            size = 0
    yield batch


def start_workers() -> "Executor | None":
    """Return a pool of processes, or None where there is one core or none may start."""
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    if cores == 1:
        return None
    try:
        from concurrent.futures import ProcessPoolExecutor

        return ProcessPoolExecutor(min(cores, MOST_WORKERS), initializer=follow_parent)
    except (ImportError, NotImplementedError, OSError):
        return None


def follow_parent() -> None:
    """Leave Ctrl-C to the parent process, and end when it does, however it ends."""
    import multiprocessing
    import signal
    import threading

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        if parent is not None:
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
