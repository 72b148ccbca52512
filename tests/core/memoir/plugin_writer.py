"""Adds entries the way the plugin does: plugin_writer.py STORE PROJECT COUNT."""

import json
import os
import sys
import time
from pathlib import Path


def record(store, project, content):
    lock = store.with_suffix(".lock")
    deadline = time.monotonic() + 60
    while True:
        try:
            descriptor = os.open(lock, os.O_WRONLY | os.O_CREAT | os.O_EXCL)
            break
        except FileExistsError, PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.025)
    now = time.time_ns() // 1_000_000
    with open(descriptor, "w") as file:
        json.dump({"pid": os.getpid(), "createdAt": now, "nonce": os.urandom(8).hex()}, file)
    try:
        document = json.loads(store.read_bytes())
        entry = {"id": os.urandom(6).hex(), "section": "work", "content": content, "time": now}
        document["projects"][project]["entries"].append(entry)
        temporary = Path(f"{store}.tmp.{os.getpid()}.{os.urandom(4).hex()}")
        temporary.write_text(json.dumps(document, indent=2) + "\n")
        temporary.replace(store)
    finally:
        lock.unlink()


if __name__ == "__main__":
    for number in range(int(sys.argv[3])):
        record(Path(sys.argv[1]), sys.argv[2], f"theirs {number}")
        time.sleep(0.005)
