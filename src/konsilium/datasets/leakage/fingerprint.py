"""A file that a vendor hands over in place of its data: salted hashes and sketches, with no values and no row order."""

import hashlib
import io
import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from konsilium.datasets.frozen import CasesSource, open_all
from konsilium.datasets.leakage.cells import Cells, Roles
from konsilium.datasets.leakage.hashing import Hasher, KeySet
from konsilium.datasets.leakage.records import View
from konsilium.datasets.leakage.shingles import BANDS, BITS
from konsilium.datasets.leakage.texts import SHORTEST_IN_FINGERPRINT, TextIndex
from konsilium.datasets.leakage.traces import Traces
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.header import fold_name

FORMAT = 1
SUFFIX = ".fingerprint"
MAX_UNPACKED_BYTES = 4 * 2**30
_TOO_LARGE = Phrase("{}: larger than 4 GB.", "{}: файл больше 4 ГБ.")


def write_fingerprint(
    source: CasesSource,
    path: str | Path,
    *,
    id: str | None = None,
    patient: str | None = None,
    text: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> Path:
    """Write the fingerprint of a table or data set. `folder#train` names one split."""
    path, roles = Path(path), Roles(id, patient, text, ignore)
    if path.suffix.lower() != SUFFIX:
        message = Phrase("{}: end the file's name with {}.", "{}: имя файла должно оканчиваться на {}.")
        raise InputError(message.format(path, SUFFIX))
    opened = open_all(source, roles.named)
    for name in roles.named:
        opened.table.column(name)
    cells, salt = Cells(opened.table, roles), secrets.token_bytes(16)
    inputs = [fold_name(name) for name in opened.dataset.passport.inputs] if opened.dataset else []
    traces = Traces.of(opened.name, opened.sha256, cells, cells.content, Hasher(salt), inputs)
    header = {
        "format": FORMAT,
        "salt": salt.hex(),
        "cases": traces.cases,
        "key_bits": traces.key_bits,
        "bits": traces.bits,
        "views": [{"columns": view.columns, "left_out": view.left_out, "twins": view.twins} for view in traces.views],
    }
    arrays: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    sets = {**traces.keys, **{f"view{number}": view.rows for number, view in enumerate(traces.views)}}
    for name, key_set in sets.items():
        arrays |= {f"{name}.keys": key_set.keys, f"{name}.counts": key_set.counts}
    index, long_enough = traces.texts, cells.distinct_texts["text"].str.len_chars() >= SHORTEST_IN_FINGERPRINT
    if index and long_enough.any():
        # Neither the order of the texts nor the numbers of their owners may point back to a row.
        rng = np.random.default_rng()
        order, aliases = rng.permutation(long_enough.arg_true().to_numpy()), rng.permutation(index.owners.max() + 1)
        arrays |= {"boilerplate": index.boilerplate, "bands": index.bands[order], "sizes": index.sizes[order]}
        arrays |= {"owners": aliases[index.owners[order]], "holders": index.holders[order]}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)
    return path


def is_fingerprint(source: object) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == SUFFIX


def read_fingerprint(path: Path) -> Traces:
    if not path.is_file():
        raise InputError(Phrase("{}: no such file.", "{}: такого файла нет.").format(path))
    if path.stat().st_size > MAX_UNPACKED_BYTES:
        raise InputError(_TOO_LARGE.format(path.name))
    return parse_fingerprint(path.read_bytes(), path.name)


def parse_fingerprint(content: bytes, name: str) -> Traces:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            if sum(member.file_size for member in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(_TOO_LARGE.format(name))
            return _traces(name, hashlib.sha256(content).hexdigest(), dict(archive))
    except InputError:
        raise
    except Exception as error:  # zip, zlib, numpy and JSON each have their own errors
        damaged = Phrase(
            "{}: not a fingerprint, or a damaged one. Ask for a new one from `konsilium dataset fingerprint`.",
            "{}: это не отпечаток, или он повреждён. Запросите новый: `konsilium dataset fingerprint`.",
        )
        raise InputError(damaged.format(name)) from error


def _traces(name: str, digest: str, arrays: dict[str, Any]) -> Traces:
    header = json.loads(arrays["header"].tobytes())
    if header["format"] > FORMAT:
        newer = Phrase(
            "{}: written by a newer Konsilium. Upgrade to read it.",
            "{}: файл записан более новой версией Konsilium. Обновите программу.",
        )
        raise InputError(newer.format(name))

    def key_set(part: str) -> KeySet:
        return KeySet(arrays[f"{part}.keys"], arrays[f"{part}.counts"].reshape(len(arrays[f"{part}.keys"])))

    views = [
        View(tuple(view["columns"]), view["left_out"], key_set(f"view{number}"), view["twins"])
        for number, view in enumerate(header["views"])
    ]
    texts = None
    if "bands" in arrays:
        bands = arrays["bands"].reshape(-1, BANDS)
        by_text = (arrays[name].reshape(len(bands)) for name in ("sizes", "owners", "holders"))
        texts = TextIndex(arrays["boilerplate"] % 2**BITS, bands, *by_text)
    keys = {role: key_set(role) for role in header["key_bits"]}
    hasher = Hasher(bytes.fromhex(header["salt"]))
    return Traces(name, digest, header["cases"], hasher, keys, header["key_bits"], header["bits"], views, texts)
