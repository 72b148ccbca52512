"""What importing each package pulls in."""

import subprocess
import sys

POSIX_ONLY = ["fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"]

IMPORT_ALL = """
import importlib, pkgutil, sys
import mcp  # it picks its own imports by platform
package, skipped, *absent = sys.argv[1:]
sys.modules.update(dict.fromkeys(absent))
for module in pkgutil.walk_packages(importlib.import_module(package).__path__, package + "."):
    if module.name != skipped and not module.name.endswith("__main__"):
        loaded = importlib.import_module(module.name)
        for name in dir(loaded):
            getattr(loaded, name)  # a lazy import can fail only when it is used
        print(module.name)
"""


def import_all(package, *, absent, skipped=""):
    command = [sys.executable, "-c", IMPORT_ALL, package, skipped, *absent]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_core_needs_neither_textual_nor_rich_nor_posix():
    imported = import_all("loresift", absent=["textual", "rich", "loresift_tui", *POSIX_ONLY])
    assert "loresift.agent.server" in imported


def test_only_the_terminal_driver_needs_posix():
    imported = import_all("loresift_tui", absent=POSIX_ONLY, skipped="loresift_tui.terminal.driver")
    assert "loresift_tui.app" in imported
