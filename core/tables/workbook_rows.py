"""The rows of a workbook's table, as text."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ..errors import UserError
from .header import Row, recognised
from .limits import MAX_CELLS, PREVIEW_ROWS, check_shape, check_size


def workbook_rows(
    name: str, content: bytes, required: Sequence[str], wanted: Mapping[str, str]
) -> Iterator[Row]:
    """The rows of the visible sheet that has the required columns, or else of the largest."""
    try:
        if content.startswith(b"PK"):
            _check_packed_sheets(name, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise UserError(
            "{file} cannot be read as a workbook: it is damaged, or has a password.", file=name
        ) from error
    sheets = [sheet for sheet in sheets if sheet.height]
    fitting = [
        sheet
        for sheet in sheets
        if required
        and any(
            set(required) <= recognised(cells, wanted)
            for _, cells in islice(_sheet_rows(sheet), PREVIEW_ROWS)
        )
    ]
    if len(fitting) > 1:
        raise UserError(
            "{file} has these columns on several sheets ({sheets}). Save each as its own file.",
            file=name,
            sheets=", ".join(sheet.name for sheet in fitting),
        )
    if not sheets:
        return iter(())
    return _sheet_rows(max(fitting or sheets, key=lambda sheet: sheet.height * sheet.width))


def _check_packed_sheets(name: str, content: bytes) -> None:
    """A small workbook can unpack to a huge one, and its reader makes room for every cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(name, sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            with archive.open(part) as xml:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml.read(4096))
            if corner:
                columns = sum((c - 64) * 26**place for place, c in enumerate(corner[1][::-1]))
                if int(corner[2]) * columns > MAX_CELLS:
                    check_shape(name, int(corner[2]), columns)


def _sheet_rows(sheet: CalamineSheet) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows(), 1):
        cells = [
            _number_text(value) if isinstance(value, float) else str(value) for value in values
        ]
        if "".join(cells).strip():
            yield line, cells


def _number_text(value: float) -> str:
    """A fourth decimal keeps 1.234 from being taken for a thousand and more."""
    text = f"{value:.15g}"
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
