"""A cell of a report, in words."""

import time

from loresift.reason import Reason
from loresift.report import Cell, Moment
from loresift_tui.safe_text import shown_line
from loresift_tui.wording import say
from loresift_tui.wording.amounts import age


def say_cell(cell: Cell) -> str:
    match cell:
        case Moment():
            return age(cell.time, time.time_ns() // 1_000_000)
        case Reason():
            return shown_line(say(cell))
        case str():
            return shown_line(cell)
    return "" if cell is None else f"{round(cell, 3):,}"
