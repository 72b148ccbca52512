"""Through a real sshd on loopback, and through a real tmux."""

import base64
import getpass
import os
import shlex
import shutil
import socket
import subprocess
import tempfile
import time

import pytest

from pty_driver import ENTER, ctrl
from support import LORESIFT

SSHD = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin:/usr/bin")
COPIED = base64.b64encode(b"Prices are whole cents\n\nThe column is an integer.").decode()

needs_ssh = pytest.mark.skipif(not (SSHD and shutil.which("ssh")), reason="needs OpenSSH")
needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")


@pytest.fixture
def ssh(tmp_path):
    """The client's command, for a server that knows one throw-away key."""
    for name in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", tmp_path / name], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "sshd_config").write_text(
        f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {tmp_path / "host"}
        AuthorizedKeysFile {tmp_path / "user.pub"}
        AuthenticationMethods publickey
        DisableForwarding yes
        PermitUserRC no
        PidFile none
        StrictModes no
        UsePAM no
        SetEnv HOME={os.environ["HOME"]} LANG=C.UTF-8
        """
    )
    if os.geteuid() == 0:  # as root it needs this empty folder, which its service would make
        os.makedirs("/run/sshd", 0o755, exist_ok=True)
    command = [SSHD, "-De", "-f", tmp_path / "sshd_config"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("listening" in line for line in server.stderr)
            options = ("BatchMode=yes", "IdentitiesOnly=yes", "IdentityAgent=none")
            yield [
                *("ssh", "-t", "-F", "none", "-i", tmp_path / "user", "-p", port),
                *(f"-o{option}" for option in (*options, f"UserKnownHostsFile={tmp_path}/known")),
                f"{getpass.getuser()}@127.0.0.1",
            ]
        finally:
            server.terminate()


@pytest.fixture
def tmux():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        command = ["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/socket"]
        yield command
        subprocess.run([*command, "kill-server"], capture_output=True)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@needs_ssh
def test_edit_copy_lose_the_connection_and_recover_the_draft(world, shop, ssh, tmp_path):
    pid = tmp_path / "pid"
    remote = f"echo $$ > {pid}; exec {shlex.join([LORESIFT, str(world.root)])}"

    first = shop.run(*ssh, remote, COLORTERM=None)
    first.see("The column is an integer.")
    first.send("y")
    first.see("unconfirmed")
    assert f"\x1b]52;c;{COPIED}\a".encode() in first.raw
    first.send("e", " Never a float.", ctrl("s"))
    first.until(lambda: "The column is an integer. Never a float." in shop.bodies)
    first.see_no("ctrl+s")
    first.resize(60, 16)
    first.until(lambda: first.lines[13].endswith("╯"))
    first.send("e", " 金额以分为单位")
    first.see("金额以分为单位")
    first.process.kill()
    deadline = time.monotonic() + 30
    while is_running(pid.read_text().strip()):
        assert time.monotonic() < deadline, "the app outlived its connection"
        time.sleep(0.05)

    second = shop.run(*ssh, remote)
    second.see("Unsaved draft")
    second.see("金额以分为单位")
    second.send(ENTER)
    second.see("ctrl+s")
    second.send(ctrl("s"))
    second.see_no("ctrl+s")
    second.send("q")
    assert second.wait() == 0
    assert "The column is an integer. Never a float. 金额以分为单位" in shop.bodies
    assert shop.drafts == []


@needs_tmux
def test_a_copy_gets_through_tmux_as_it_is_installed(shop, tmux):
    terminal = shop.run(*tmux, "new", LORESIFT, SSH_TTY="/dev/pts/1")
    terminal.see("The column is an integer.")
    terminal.send("y")
    terminal.hear(f";{COPIED}")
    assert b"\x1b]52;" in terminal.raw
