"""One ASCII character for each sign that we draw."""

_STAND_INS = {
    '"': "“”",
    "'": "‘’",
    "*": "•●",
    "+": "◐✓╭╮╰╯┌┐└┘├┤┬┴┼",
    "?": "◌",
    ".": "○",
    "x": "✗×",
    "-": "·─┄╸–—−",
    "=": "━≡",
    "|": "│▏┃",
    "#": "┏┓┗┛▐█▁▂▃▄▅▆▇",
    ">": "→▸▌›",
    "<": "←‹",
    "^": "↑",
    "v": "↓▾",
    "~": "…⋯≈",
    "[": "⟦",
    "]": "⟧",
}
ASCII_SIGNS = {sign: plain for plain, signs in _STAND_INS.items() for sign in signs}
