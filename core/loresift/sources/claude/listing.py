"""Adding, moving, rewording and removing a topic's lines in the index."""

from collections.abc import Sequence

from loresift.sources.claude import pointers
from loresift.sources.claude.index import Line
from loresift.sources.claude.sheet import Row, Sheet
from loresift.sources.lines import line_end


def title_rows(sheet: Sheet) -> list[Row]:
    """The front matter, the title and the comments around it, with the blank lines below."""
    rows: list[Row] = []
    titled = False
    for row in sheet.after(sheet.edge):
        line = row.line
        is_title = line.level == 1
        if is_title and titled and rows[-1].line.kind != "heading":
            break
        if not (is_title or row.above.line.is_underlined) and line.kind not in ("hidden", "blank"):
            break
        titled |= is_title
        rows.append(row)
    return rows


def top(sheet: Sheet) -> Row:
    """The row after which the index's content starts."""
    return (title_rows(sheet) or [sheet.edge])[-1]


def insert(sheet: Sheet, above: Row, lines: Sequence[Line]) -> None:
    """Topics' lines, set off from any prose or heading by blank lines."""
    blank = sheet.read([""])
    before = blank if above.line.kind in ("prose", "layout") else []
    after = blank if above.below.line.kind in ("prose", "layout", "heading") else []
    sheet.splice(above, 0, [*before, *lines, *after])


def append(sheet: Sheet, text: str) -> None:
    last = sheet.edge.above
    while last.line.kind == "blank" and last.above.line.kind != "heading":
        last = last.above
    insert(sheet, last, sheet.read([text]))


def own_row(sheet: Sheet, id: str) -> Row | None:
    return next((row for row in sheet.naming(id) if row.line.is_line_of(id)), None)


def move_up(sheet: Sheet, id: str, fresh: str) -> None:
    """Put the topic's line first. `fresh` stands in if it has none that can move."""
    row, lines = own_row(sheet, id), sheet.read([fresh])
    if row and row.above is top(sheet):
        return
    if row and row.line.owners == 1 and not row.line.in_table:
        first, *rest = (part.line.text for part in _with_wrapped(row))
        lines = sheet.read([first.lstrip(), *rest])
        _remove(sheet, row)
    elif row:
        _unlink_row(sheet, row, id)
    insert(sheet, top(sheet), lines)


def set_hook(sheet: Sheet, id: str, hook: str, fresh: str) -> None:
    row = own_row(sheet, id)
    if row is None:
        append(sheet, fresh)
    elif row.line.owners == 1:
        _rewrite(sheet, row, pointers.with_hook(row.line, hook))
    else:  # the hook is the others' too
        last = _with_wrapped(row)[-1]
        sheet.splice(last, 0, sheet.read([fresh]))
        _unlink_row(sheet, row, id)


def unlink(sheet: Sheet, id: str) -> None:
    """Remove the topic's lines, and its links from other lines. Its name in a sentence stays."""
    for row in sheet.naming(id):
        if row in sheet.naming(id):  # it may have gone as the wrapped part of an earlier one
            _unlink_row(sheet, row, id)


def _unlink_row(sheet: Sheet, row: Row, id: str) -> None:
    if pointers.is_only_about(row.line, id):
        others = any(link.id != id for part in _with_wrapped(row) for link in part.line.links)
        if others:
            sheet.splice(row.above, 1, [])
        else:
            _remove(sheet, row)
        return
    for _ in row.line.links:
        if link := row.line.removable(id):
            row = _rewrite(sheet, row, pointers.without(row.line, link))


def _rewrite(sheet: Sheet, row: Row, text: str) -> Row:
    return sheet.splice(row.above, 1, sheet.read([text + line_end(row.line.text)]))[0]


def _with_wrapped(row: Row) -> list[Row]:
    rows = [row]
    while rows[-1].below.line.kind == "wrapped":
        rows.append(rows[-1].below)
    return rows


def _remove(sheet: Sheet, row: Row) -> None:
    rows = _with_wrapped(row)
    leaves_gap = row.above.line.kind == rows[-1].below.line.kind == "blank"
    sheet.splice(row.above, len(rows) + leaves_gap, [])
