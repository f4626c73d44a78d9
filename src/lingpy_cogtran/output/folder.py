"""Output folders: written whole or not at all, and never over anything but our own untouched files."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lingpy_cogtran.errors import InputError

MANIFEST = ".cogtran.json"  # the checksum of each file that we wrote
WORKSPACE = ".cogtran-"  # begins the name of a run's scratch folder
NEW, OLD, LOCK = (
    "new",
    "old",
    "lock",
)  # in that folder: the files to come, those they replace, and a sign of life


@contextmanager
def output_folder(
    path: str | Path, inputs: Iterable[str | Path] = (), names: Sequence[str] = ()
) -> Iterator[Path]:
    """Give an empty folder to write in, whose files are moved to `path` if the block succeeds.

    `inputs` are the files and folders that were read. `names` are the files and folders that the block will
    write: they are checked on entry, and replaced as a whole. All else in `path` stays.
    """
    folder, sources = Path(path), [Path(source).resolve() for source in inputs]
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file: name a folder with --output.")
    if any(folder.resolve().is_relative_to(source) for source in sources):
        raise InputError(f"{folder} lies within the input: name another folder with --output.")
    _clear_leftovers(folder)
    _check(folder, names, sources)
    with _workspace(folder) as workspace:
        staging = workspace / NEW
        staging.mkdir()
        yield staging
        new = {name: _checksum(staging / name) for name in _list_files(staging, ".")}
        old = _check(folder, [*names, *new], sources)
        kept = {name: checksum for name, checksum in _read_manifest(folder).items() if name not in old}
        (staging / MANIFEST).write_text(json.dumps(kept | new, indent=1, sort_keys=True), encoding="utf-8")
        moves = [(folder / name, workspace / OLD / name) for name in old + _list_files(folder, MANIFEST)]
        _move_all(moves + [(staging / name, folder / name) for name in [MANIFEST, *new]])


@contextmanager
def _workspace(folder: Path) -> Iterator[Path]:
    """A scratch folder on the output's own disk, where a move needs no space."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            workspace = Path(tempfile.mkdtemp(prefix=WORKSPACE, dir=folder))
        except OSError as error:
            raise InputError(
                f"Cannot write in {folder} ({error.strerror}): name another folder with --output."
            ) from error
        try:
            with FileLock(workspace / LOCK):
                yield workspace
        finally:
            shutil.rmtree(workspace, ignore_errors=True)
    except BaseException:
        for path in missing:
            with suppress(OSError):
                path.rmdir()
        raise


def _clear_leftovers(folder: Path) -> None:
    """Remove the scratch folders of runs that were killed. A run that is alive holds its lock."""
    for workspace in folder.glob(f"{WORKSPACE}*"):
        with suppress(Timeout, OSError):
            if not workspace.is_symlink() and {path.name for path in workspace.iterdir()} <= {NEW, OLD, LOCK}:
                with FileLock(workspace / LOCK, timeout=0):
                    _restore(workspace, folder)
                shutil.rmtree(workspace)


def _restore(workspace: Path, folder: Path) -> None:
    """If the run died while it moved files, move them back, or on if the new manifest is in place."""
    if (workspace / OLD).is_dir():
        source = workspace / (OLD if (workspace / NEW / MANIFEST).exists() else NEW)
        names = [*_list_files(source, MANIFEST), *_list_files(source, ".")]
        _move_all([(source / name, folder / name) for name in names if not (folder / name).exists()])


def _check(folder: Path, names: Iterable[str], sources: list[Path]) -> list[str]:
    """The files that writing `names` would replace, if all of them may be replaced."""
    manifest, mend = _read_manifest(folder), "move it away, or name another folder with --output."
    found = sorted({file for name in names for file in _list_files(folder, name)})
    for name in found:
        path = folder / name
        if any(path.resolve().is_relative_to(source) for source in sources):
            raise InputError(f"{path} belongs to the input: name another folder with --output.")
        if name not in manifest or path.is_symlink():
            raise InputError(f"{path} was not written by cogtran: {mend}")
        if _checksum(path) != manifest[name]:
            raise InputError(f"{path} has been edited since cogtran wrote it: {mend}")
    return found


def _list_files(folder: Path, name: str) -> list[str]:
    """The files and links at or under a name, less those that file managers hide in folders."""
    path = folder / name
    paths = [path] if path.is_symlink() or not path.is_dir() else path.rglob("[!.]*")
    return sorted(p.relative_to(folder).as_posix() for p in paths if p.is_symlink() or p.is_file())


def _read_manifest(folder: Path) -> dict[str, str]:
    path = folder / MANIFEST
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged: name another folder with --output.") from error


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make all the moves or, after an error or Ctrl-C, none."""
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.rename(source)
        raise
