"""Printing tables. Cells are always plain text: markup and control characters in them have no effect."""

import shutil
import sys
from collections.abc import Sequence

import click

from mindyou.model.text import one_line

# Laying out a table costs about a millisecond a row.
_MOST_ALIGNED_ROWS = 1_000


def print_table(headings: Sequence[str] | None, rows: Sequence[Sequence[object]]) -> None:
    """Print rows in aligned columns, or separated by tabs when there are too many to align quickly."""
    cells = [[one_line("" if cell is None else str(cell)) for cell in row] for row in rows]
    if len(cells) > _MOST_ALIGNED_ROWS:
        click.echo("\n".join("\t".join(row) for row in [headings or [], *cells]))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, show_header=headings is not None, header_style="dim")
    for heading in headings or [""] * len(cells[0]):
        table.add_column(Text(heading), overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console(width=shutil.get_terminal_size().columns if sys.stdout.isatty() else 1_000)
    with console.capture() as capture:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in capture.get().splitlines()))
