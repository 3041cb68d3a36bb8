"""Putting a finished demonstration into the user's folder, where it may replace only its own unchanged files."""

import json
import shutil
from itertools import count
from pathlib import Path

from konsilium.provenance import file_sha256

MANIFEST = ".konsilium-demo.json"


def publish(made: Path, out: Path) -> Path:
    """Copy `made` into `out` or, if a file of the user's is in the way, into the first free of `out/demo-2`, …"""
    files = {path.relative_to(made).as_posix(): [file_sha256(path)] for path in made.rglob("*") if path.is_file()}
    out.mkdir(parents=True, exist_ok=True)
    folders = (out / f"demo-{number}" if number > 1 else out for number in count(1))
    folder = next(folder for folder in folders if _is_free(folder, list(files)))
    folder.mkdir(exist_ok=True)
    # Both versions are listed while copying, so that an interrupted run leaves nothing that looks like the user's.
    earlier = _listed(folder) or {}
    (folder / MANIFEST).write_text(json.dumps({name: earlier.get(name, []) + files[name] for name in files}))
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(made / name, folder / name)
    (folder / MANIFEST).write_text(json.dumps(files))
    return folder


def _listed(folder: Path) -> dict[str, list[str]] | None:
    """The hashes that each file of an earlier run may have; None if the list cannot be read."""
    try:
        return {name: list(hashes) for name, hashes in json.loads((folder / MANIFEST).read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, AttributeError, TypeError):
        return None


def _is_free(folder: Path, names: list[str]) -> bool:
    if (listed := _listed(folder)) is None:
        return False
    for name in names:
        path = folder / name
        parents = [folder / parent for parent in Path(name).parents[:-1]]
        if any(each.is_symlink() for each in (path, *parents)) or any(parent.is_file() for parent in parents):
            return False
        is_ours = path.is_file() and file_sha256(path) in listed.get(name, ())
        # A database that a server has open keeps its latest changes in a file beside it.
        if (path.exists() and not is_ours) or (folder / f"{name}-wal").exists():
            return False
    return True
