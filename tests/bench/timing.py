"""Clocks, and the floor that every time is compared with."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from bench.samples import FLOOR_APP
from pty_driver import Terminal

SCREEN = 120, 36


def floor():
    """F: the seconds until the least that Textual can do is on the screen."""
    with Terminal([sys.executable, FLOOR_APP], size=SCREEN) as terminal:
        return terminal.hear("floor is up")


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def p95(values):
    return sorted(values)[round(0.95 * (len(values) - 1))]


def in_new_process(work, *arguments):
    """It starts with nothing loaded, and leaves this process small, and so quick to fork."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()
