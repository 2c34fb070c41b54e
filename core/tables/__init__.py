"""The one reader of the CSV and XLSX files that users bring.

table = read_table("survey.csv", upload.getvalue(), ["spot", "date", "rating"])
table.cells["spot"]         # text, indexed by each row's line in the file
table.numbers("rating")     # floats, NaN where missing; other text is a UserError
"""

from .header import heading_key
from .limits import MAX_MEGABYTES
from .read import read_table, read_table_file
from .table import Table

__all__ = ["MAX_MEGABYTES", "Table", "heading_key", "read_table", "read_table_file"]
