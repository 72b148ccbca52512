"""The detached process that extracts. It reads a `Handover` from standard input."""

import sys

from loresift.agent import private
from loresift.agent.extraction import from_summary, from_turns
from loresift.agent.log import Log
from loresift.agent.served import serve
from loresift.agent.turns import Handover
from loresift.env import Env
from loresift.reason import Refusal


def work(env: Env, handover: Handover) -> None:
    run = handover.run
    try:
        served = serve(env, handover.root, handover.format)
    except Refusal as refusal:
        run.abort(refusal)
        Log.of_user(env).add(run)
        return
    with Log.of_store(served.store).recording(run):
        if reason := served.store.snapshot.unreadable:
            raise Refusal.because(reason)
        if handover.summary:
            from_summary(served, run, handover.summary)
        else:
            from_turns(served, run, handover.messages)


if __name__ == "__main__" and (given := private.decode(sys.stdin.buffer.read(), Handover)):
    work(Env.of_user(), given)
