"""Saving a model so that nothing is lost, and nothing leaks."""

import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from .._core.inputs import BayesError
from .._foundations.writing import (
    ONLY_OWNER_MAY_USE,
    lock_current,
    writable_target,
    write_atomically,
)
from .._reading.documents.finding import KIND_OF_SUFFIX
from .._reading.documents.folders import files_in, has_index
from .._reading.examples import label_and_path
from .._reading.streams import open_bytes, suffix_of
from .output import note

# An editor may have indented the model, sorted its keys, or saved it as UTF-16.
MODEL_MARK = rb'"format"\s*:\s*"bayes_pure"'
SAMPLER_MARK = rb'"kind"\s*:\s*"ThompsonSampler"'
GROUP_MAY_USE = 0o060
OTHERS_MAY_USE = 0o006


class Savable(Protocol):
    def to_json(self) -> str: ...


def check_model_path(path: str) -> None:
    """Refuse to write over anything but a model, or an empty file made for one."""
    target = writable_target(path)
    if os.path.exists(target) and not (is_model(target) or is_placeholder(target)):
        raise BayesError(
            f"{path} is not a model, so it is not replaced; give -o another name"
        )


def is_placeholder(path: str) -> bool:
    """Say whether a file is empty, as mktemp makes it, and is no emptied mailbox."""
    is_data = suffix_of(path) in KIND_OF_SUFFIX or has_index(path)
    return not os.path.getsize(path) and not is_data


def is_model(path: str) -> bool:
    """Say whether a file is a saved classifier, even one that is damaged."""
    with open_bytes(path) as file:
        start = file.read(100)
        if not re.match(rb"[\xef\xbb\xbf\xff\xfe\0\s]*\{", start):
            return False
        text = (start + file.read()).replace(b"\0", b"")
    return bool(re.search(MODEL_MARK, text)) and not re.search(SAMPLER_MARK, text)


def save_model(model: Savable, path: str, sources: Sequence[str]) -> None:
    """Save a model that was trained on the sources of a command line."""
    check_model_path(path)
    if not os.path.exists(path):
        write_model(model, path, mode_like(sources, path))
        return
    if is_placeholder(path):
        os.chmod(path, os.stat(path).st_mode & mode_like(sources, path))
    with model_locked(path):
        write_model(model, path)
    note_if_more_readable(path, sources)


def write_model(model: Savable, path: str, mode: int = ONLY_OWNER_MAY_USE) -> None:
    write_atomically(path, model.to_json() + "\n", mode)


def note_if_more_readable(path: str, sources: Sequence[str]) -> None:
    """A model that is replaced keeps its permissions, which may now be too wide."""
    files = [source for source in sources if path_of(source) != "-"]
    is_public = os.stat(path).st_mode & stat.S_IROTH
    if is_public and not mode_like(files, path) & stat.S_IROTH:
        note(f"Anyone may read {path}, but not its sources; see to it with chmod.")


@contextmanager
def model_locked(path: str) -> Iterator[None]:
    """Keep other commands from changing a model. Those that read it need not wait."""
    if sys.platform == "win32":
        import msvcrt

        # An open file cannot be replaced there, so the lock is on a file beside it.
        with open(os.path.realpath(path) + ".lock", "wb") as file:
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            yield
        return
    # The command that held the lock before may have put a new file at the path.
    while True:
        with open(path, "r+b") as file:
            if lock_current(file, path, required=True):
                yield
                return


def path_of(source: str) -> str:
    _, path = label_and_path(source)
    return path


def mode_like(sources: Sequence[str], model_path: str) -> int:
    """Return permissions that admit nobody whom a source keeps out."""
    home = Path(model_path).resolve().parent
    group = group_of_new_files(home)
    mode = ONLY_OWNER_MAY_USE | GROUP_MAY_USE | OTHERS_MAY_USE
    for source in sources:
        for guard in guards_of(path_of(source), home):
            is_folder = stat.S_ISDIR(guard.st_mode)
            group_may = guard.st_mode & (stat.S_IXGRP if is_folder else stat.S_IRGRP)
            others_may = guard.st_mode & (stat.S_IXOTH if is_folder else stat.S_IROTH)
            if group_may and others_may:
                continue
            mode &= ~OTHERS_MAY_USE
            if not group_may or guard.st_gid != group:
                return ONLY_OWNER_MAY_USE
    return mode


def guards_of(path: str, home: Path) -> Iterator[os.stat_result]:
    """Yield the status of a source's files, and of the folders on the way to them.

    A folder that holds the model too guards them both, so it is left out.
    """
    if path == "-":
        yield os.fstat(0)  # A pipe is private. A redirected file is what it is.
        return
    seen = {home, *home.parents}
    names = files_in(path) if os.path.isdir(path) else [path]
    folders = set()
    for name in names:
        yield os.stat(name)
        real_name = os.path.realpath(name) if os.path.islink(name) else name
        folders.add(os.path.dirname(real_name))
    for name in folders:
        folder = Path(name).resolve()
        unseen = {folder, *folder.parents} - seen
        seen |= unseen
        yield from map(os.stat, filter(Path.exists, unseen))


def group_of_new_files(folder: Path) -> int:
    """Return the group that a file made in this folder would have."""
    status = folder.stat()
    if sys.platform == "linux" and not status.st_mode & stat.S_ISGID:
        return os.getegid()
    return status.st_gid
