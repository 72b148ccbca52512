"""Draws screenshots/ from the real app on the sample project: `make screenshots`.

It needs `rsvg-convert`, and the fonts DejaVu Sans Mono and Noto Sans CJK.
"""

import asyncio
import subprocess
import tempfile
from html import escape
from pathlib import Path

from rich.cells import cell_len

from driving import running
from loresift_tui import demo, i18n
from support import World

FOLDER = Path(__file__).parent.parent / "screenshots"
WIDE, SMALL = (120, 32), (80, 24)
WIDTH, HEIGHT, MARGIN = 9.3, 18, 10

# name: size, language, theme, keys
SHOTS = {
    "memories": (WIDE, "en", "loresift", ""),
    "review": (WIDE, "en", "loresift", "2" + " " * 8),
    "context": (WIDE, "en", "loresift", "3ck"),
    "doctor": (WIDE, "en", "loresift", "4j"),
    "state": (WIDE, "en", "loresift", "6"),
    "search": (SMALL, "en", "loresift", "/refnud"),
    "edit-light": (SMALL, "en", "loresift-light", "e"),
    "memories-zh": (WIDE, "zh_CN", "loresift", "jj"),
}


def as_svg(strips, columns, lines):
    """Cell by cell, as a terminal draws: Textual's own export misplaces wide characters."""
    grounds, letters = [], []
    for row, strip in enumerate(strips):
        x, y = MARGIN, MARGIN + row * HEIGHT
        for text, style, _control in strip:
            ink, ground = (c.triplet.hex for c in (style.color or style.bgcolor, style.bgcolor))
            if style.reverse:
                ink, ground = ground, ink
            width = cell_len(text) * WIDTH
            grounds.append(rectangle(x, y, width, HEIGHT, ground))
            if style.underline:
                letters.append(rectangle(x, y + HEIGHT - 2, width, 1, ink))
            look = f'fill="{ink}" font-weight="{"bold" if style.bold else "normal"}"'
            for letter in text:
                letters.append(f'<text x="{x}" y="{y + 14}" {look}>{escape(letter)}</text>')
                x += cell_len(letter) * WIDTH
    width, height = columns * WIDTH + 2 * MARGIN, lines * HEIGHT + 2 * MARGIN
    border = rectangle(0, 0, width, height, next(iter(strips[-1])).style.bgcolor.triplet.hex)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="DejaVu Sans Mono, Noto Sans CJK SC" font-size="15.5">'
        f"{border}{''.join(grounds + letters)}</svg>"
    )


def rectangle(x, y, width, height, colour):
    place = f'x="{x}" y="{y}" width="{width}" height="{height}"'
    return f'<rect {place} fill="{colour}" shape-rendering="crispEdges"/>'


async def shoot(name, size, language, theme, keys):
    with tempfile.TemporaryDirectory(prefix="demo-") as folder:
        world = World(Path(folder))
        root, world.env = demo.build(Path(folder, "home"))
        i18n.set_language(language)
        async with running(world, root, size=size) as ui:
            ui.app.theme = theme
            await ui.until(lambda: "doctor" in ui.app.screen.survey.counts)
            for key in keys:
                await ui.type(key)
            picture = as_svg(ui.app.screen._compositor.render_strips(), *size)
    convert = ["rsvg-convert", "--zoom", "1.25", "--output", FOLDER / f"{name}.png"]
    subprocess.run(convert, input=picture.encode(), check=True)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, shot in SHOTS.items():
        asyncio.run(shoot(name, *shot))
