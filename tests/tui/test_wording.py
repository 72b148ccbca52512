"""Every code that the core can give has words, and its parameters fill them."""

import ast
import string
from pathlib import Path

import loresift
import loresift_tui
from loresift_tui.wording import table


def coded_calls():
    for package in (loresift, loresift_tui):
        for path in Path(package.__file__).parent.rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                match node:
                    case ast.Call(ast.Name("why" | "Refusal"), [first, *_], keywords):
                        names = {keyword.arg for keyword in keywords}
                        if path.name == "front_matter.py":  # its caller adds the place
                            names |= {"path", "line"}
                        for code in literals(first):
                            yield code, names


def literals(node):
    if isinstance(node, ast.IfExp):
        return [*literals(node.body), *literals(node.orelse)]
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_code_has_a_message():
    codes = {code for code, _ in coded_calls()}
    assert len(codes) > 200
    assert codes - table("MESSAGES").keys() == set()


def test_every_placeholder_is_given():
    missing = [
        (code, name)
        for code, given in coded_calls()
        for _, name, _, _ in string.Formatter().parse(table("MESSAGES").get(code, ""))
        if name and name not in given and None not in given
    ]
    assert missing == []
