"""The bundled example files."""

import shutil
from pathlib import Path

BUNDLED = Path(__file__).parents[1] / "examples"


def copy_examples(folder: str | Path = "examples") -> Path:
    """Copy the examples into a folder. A file that is already there may hold the user's edits, and is kept."""

    def copy_if_new(source: str, target: str) -> None:
        if not Path(target).exists():
            shutil.copyfile(source, target)

    shutil.copytree(BUNDLED, folder, copy_function=copy_if_new, dirs_exist_ok=True)
    return Path(folder)
