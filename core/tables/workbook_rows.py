"""The rows of a workbook's table, as text."""

import io
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ..errors import UserError
from .files import ARCHIVE_ERRORS
from .header import Row, recognised
from .limits import PREVIEW_ROWS
from .workbook_size import check_packed_sheets


def workbook_rows(
    name: str, content: bytes, required: Sequence[str], wanted: Mapping[str, str]
) -> Iterator[Row]:
    """The rows of the visible sheet that has the required columns, or else of the largest."""
    try:
        if content.startswith(b"PK"):
            check_packed_sheets(name, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, *ARCHIVE_ERRORS) as error:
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
