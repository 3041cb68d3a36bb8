"""How far each sheet's filled cells reach, found before calamine takes memory for the whole rectangle."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

_CHUNK_BYTES = 2**20
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>\s*<[^/]')
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class Extent(NamedTuple):
    sheet: str
    rows: int
    columns: int


def sheet_extents(archive: ZipFile, only: str | None) -> Iterator[Extent]:
    """For XLSX and ODS. A sheet's own statement of its size is no guide: it counts cells that are only formatted."""
    if "content.xml" in archive.namelist():
        yield from _ods_extents(archive)  # calamine loads all its sheets at once
    elif "xl/workbook.xml" in archive.namelist():
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lower() for link in links}
        parts = {f"/{name}".lower().replace("\\", "/"): name for name in archive.namelist()}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
            name = sheet.get("name", "")
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            if only in (None, name) and (part := parts.get(paths.get(link, ""))):
                yield Extent(name, *_xlsx_reach(archive, part))


def _xlsx_reach(archive: ZipFile, part: str) -> tuple[int, int]:
    """A pattern is several times faster here than a parser."""
    rows, letters, tail = 0, {b""}, b""
    with archive.open(part) as file:
        while chunk := file.read(_CHUNK_BYTES):
            if cells := _FILLED_CELL.findall(tail + chunk):
                letters.update(column for column, _ in cells)
                rows = max(rows, int(cells[-1][1]))
            tail = chunk[-200:]
    return rows, max(
        sum((letter - ord("@")) * 26**place for place, letter in enumerate(name[::-1])) for name in letters
    )


def _ods_extents(archive: ZipFile) -> Iterator[Extent]:
    row = column = rows = columns = 0
    is_filled = False
    with archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            kind = element.tag.removeprefix(_ODS_TABLE)
            if kind in ("table-cell", "covered-table-cell"):
                column += int(element.get(_ODS_TABLE + "number-columns-repeated", 1))
                if _ODS_VALUE in element.attrib:
                    columns, is_filled = max(columns, column), True
            elif kind == "table-row":
                row += int(element.get(_ODS_TABLE + "number-rows-repeated", 1))
                rows, column, is_filled = row if is_filled else rows, 0, False
            elif kind == "table":
                yield Extent(element.get(_ODS_TABLE + "name", ""), rows, columns)
                row = rows = columns = 0
            element.clear()
