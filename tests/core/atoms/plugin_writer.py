"""Writes as the plugin does: lock, fold, reinforce or add, rewrite everything, rename.

Usage: plugin_writer.py ATOMS_FILE TEXT...
"""

import contextlib
import json
import os
import sys
import time
from pathlib import Path


@contextlib.contextmanager
def locked(lock):
    deadline = time.monotonic() + 30
    while True:
        try:
            with lock.open("x") as file:
                file.write(f"{os.getpid()}\n{time.time_ns() // 1_000_000}\n")
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.015)
    yield
    lock.unlink()


def remember(path, text):
    with locked(path.with_name(".lock")):
        atoms = {atom["text"]: atom for atom in map(json.loads, path.read_bytes().splitlines())}
        atom = atoms.setdefault(text, {"kind": "fact", "text": text, "seen": 0})
        atom["seen"] += 1
        lines = (json.dumps({**each, "category_id": ["dom:general"]}) for each in atoms.values())
        temporary = path.with_name(f".{path.name}.{os.getpid()}.{os.urandom(6).hex()}.tmp")
        temporary.write_text("".join(line + "\n" for line in lines))
        temporary.replace(path)


if __name__ == "__main__":
    print("ready", flush=True)
    for text in sys.argv[2:]:
        remember(Path(sys.argv[1]), text)
        time.sleep(0.002)
