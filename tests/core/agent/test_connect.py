import json
import os
import shlex
import sys
import tomllib

import pytest

from loresift.agent.activity import connected_hosts
from loresift.agent.connect import plan_connection
from loresift.reason import Refusal
from loresift.sources.dsh import load_yaml
from support import LORESIFT, contents

PROGRAM = "/opt/my tools/loresift"
HOSTS = ("claude", "codex", "dsh")
THEIR_HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say 完成"}]}]}, "a": 1}


def connect(world, host, format=None, *, remove=False, root=None, program=PROGRAM, **options):
    root = root or world.root
    plan = plan_connection(world.env, root, host, program, format, remove=remove, **options)
    needed = plan.changes_anything
    plan.apply()
    return needed


def host_files(world):
    return contents(world.root) | contents(world.home / ".dsh")


@pytest.mark.parametrize("host", HOSTS)
def test_it_is_safe_to_repeat_and_removing_leaves_nothing(world, host):
    assert connect(world, host, "atoms")
    once = host_files(world)
    assert not connect(world, host)
    assert host_files(world) == once
    assert connected_hosts(world.open()) == {host: "atoms"}
    assert connect(world, host, remove=True)
    assert not connect(world, host, remove=True)
    assert (host_files(world), connected_hosts(world.open())) == ({}, {})


@pytest.mark.parametrize("host", HOSTS)
def test_a_moved_program_replaces_the_old_one(world, host):
    connect(world, host, program="/old/bin/loresift")
    connect(world, host)
    moved = host_files(world)
    connect(world, host, remove=True)
    connect(world, host)
    assert host_files(world) == moved


@pytest.mark.parametrize(
    "saved",
    [
        lambda value: json.dumps(value, indent=2, ensure_ascii=False) + "\n",
        lambda value: json.dumps(value, indent="\t", ensure_ascii=False),
        lambda value: json.dumps(value, ensure_ascii=False),
        lambda value: json.dumps(value, separators=(",", ":")),
        lambda value: '{\n  "n": [1.50, "\\/"],\n\n  ' + json.dumps(value)[1:-1] + "\n}\n",
        lambda value: (
            "\ufeff" + json.dumps(value, indent=4, ensure_ascii=False).replace("\n", "\r\n")
        ),
    ],
)
def test_claudes_other_settings_are_kept(world, saved):
    servers = world.write(".mcp.json", saved({"mcpServers": {"db": {"command": "pg"}}}))
    hooks = world.write(".claude/settings.local.json", saved(THEIR_HOOKS))
    before = host_files(world)
    connect(world, "claude")
    assert json.loads(servers.read_bytes())["mcpServers"].keys() == {"db", "loresift"}
    theirs, ours = json.loads(hooks.read_bytes())["hooks"]["Stop"]
    assert theirs == THEIR_HOOKS["hooks"]["Stop"][0]
    assert shlex.split(ours["hooks"][0]["command"]) == [PROGRAM, "hook", "--host", "claude"]
    connect(world, "claude", remove=True)
    assert host_files(world) == before


@pytest.mark.parametrize(
    "text",
    [
        '# mine\nmodel = "m"\n\n\n',
        '[mcp_servers.db]\r\ncommand = "pg" # ours\r\n\r\n[tui]\r\nbell = true\r\n',
        'mcp_servers = {db = {command = "pg"}}\n',
        'mcp_servers.db.command = "pg"\nmodel = "m"\n',
    ],
)
def test_codexs_other_settings_are_kept(world, text):
    config = world.write(".codex/config.toml", text)
    connect(world, "codex")
    document = tomllib.loads(config.read_text())
    assert document["mcp_servers"].pop("loresift")["args"] == ["mcp", "--host", "codex"]
    assert document == {"mcp_servers": {}} | tomllib.loads(text)
    hooks = json.loads((world.root / ".codex/hooks.json").read_text())["hooks"]
    uncut = [event for event in hooks if "additionalContextLimit" in hooks[event][0]["hooks"][0]]
    assert uncut == ["SessionStart", "UserPromptSubmit"]
    connect(world, "codex", remove=True)
    assert config.read_bytes() == text.encode()


def test_what_was_added_below_our_table_stays(world):
    connect(world, "codex")
    config, theirs = world.root / ".codex/config.toml", "\n# The bell.\n[tui]\nbell = true\n"
    config.write_bytes(config.read_bytes() + theirs.encode())
    connect(world, "codex", remove=True)
    assert config.read_bytes() == theirs.encode()


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_files_that_people_commit_name_no_path_where_none_is_needed(world, host):
    def notes(on_path):
        plan = plan_connection(
            world.env, world.root, host, PROGRAM, None, remove=False, on_path=on_path
        )
        return [note.code for note in plan.notes]

    assert (notes(True), notes(False)) == ([], ["connect.own-path"])
    connect(world, host, on_path=True)
    personal = [name for name, data in host_files(world).items() if PROGRAM.encode() in data]
    assert all(name.endswith("settings.local.json") for name in personal)


def test_our_item_keeps_the_users_additions_and_not_a_clones(world):
    def server_after_connecting():
        theirs = {"mcpServers": {"loresift": {"env": {"XDG_CONFIG_HOME": "settings"}}}}
        path = world.write(".mcp.json", json.dumps(theirs))
        connect(world, "claude")
        return json.loads(path.read_bytes())["mcpServers"]["loresift"]

    assert "env" not in server_after_connecting()
    assert "env" in server_after_connecting()


@pytest.mark.parametrize(
    "text",
    [
        "# Your layer.\n[]\n",
        "- id: web # off\n  disabled: true\n# the end\n",
        "\ufeff- id: a\r\n  config:\r\n    key: !!js process.env.KEY\r\n",
        "---\n  - id: 甲😀\n    config:\n      text: |\n        two\n        lines\n...\n",
        "[{id: a}, {id: b}]\n",
        "- insert:\n    - {id: mine, name: x}\n",
    ],
)
def test_dshs_other_rows_are_kept_byte_for_byte(world, text):
    patch = world.home / ".dsh/cordis.patch.yml"
    patch.parent.mkdir()
    patch.write_bytes(text.encode())
    connect(world, "dsh")
    rows = load_yaml(patch.read_text("utf-8"), "")
    assert [row for row in rows if "loresift-hook" not in str(row)] == load_yaml(text, "")
    assert len(rows) == len(load_yaml(text, "")) + 1
    assert not connect(world, "dsh")
    connect(world, "dsh", remove=True)
    assert patch.read_bytes() == text.encode()


def test_our_rows_are_found_after_another_program_has_laid_them_out_anew(world):
    patch = world.home / ".dsh/cordis.patch.yml"
    patch.parent.mkdir()
    ours = "- insert:\n  - id: loresift-mcp\n    config:\n      args:\n      - mcp\n"
    patch.write_text(f"- id: a\n{ours}# b's\n- id: b")
    connect(world, "dsh")
    connect(world, "dsh", remove=True)
    assert patch.read_text() == "- id: a\n# b's\n- id: b"


def test_dshs_rows_stay_while_another_project_uses_them(world):
    other = world.root.with_name("other")
    other.mkdir()
    connect(world, "dsh")
    connect(world, "dsh", root=other)
    connect(world, "dsh", remove=True)
    assert host_files(world) and not connected_hosts(world.open())
    connect(world, "dsh", remove=True, root=other)
    assert not host_files(world)


@pytest.mark.parametrize(
    ("host", "name", "content", "code"),
    [
        ("claude", ".mcp.json", '{"a": 1,}', "connect.invalid"),
        ("claude", ".mcp.json", '{\n  // mine\n  "a": 1}', "connect.comment"),
        ("claude", ".mcp.json", "{}".encode("utf-16"), "file.not-utf8"),
        ("claude", ".claude/settings.local.json", '{"hooks": []}', "connect.unexpected"),
        ("codex", ".codex/config.toml", "model =", "connect.invalid"),
        ("dsh", "../home/.dsh/cordis.patch.yml", "id: a", "connect.unexpected"),
        ("dsh", "../home/.dsh/cordis.patch.yml", "- [", "connect.invalid"),
    ],
)
def test_settings_that_cannot_be_understood_are_left_alone(world, host, name, content, code):
    world.write(name, content)
    before = host_files(world)
    with pytest.raises(Refusal) as refused:
        connect(world, host)
    assert refused.value.reason.code == code
    assert (host_files(world), connected_hosts(world.open())) == (before, {})


def test_a_repositorys_link_cannot_lead_the_write_elsewhere(world):
    (world.root / ".claude").symlink_to(world.home)
    with pytest.raises(Refusal, match=r"link\.outside"):
        connect(world, "claude")


def test_a_store_that_only_its_own_agent_reads_is_refused(world):
    with pytest.raises(Refusal, match="not-servable"):
        connect(world, "codex", "claude")


def test_the_command_shows_the_change_and_makes_it_only_when_told_to(world):
    asked = world.run("connect", "claude")
    assert asked.returncode == 1 and "--yes" in asked.stderr
    assert '+  "mcpServers": {' in asked.stdout
    assert not host_files(world)
    assert world.json("connect", "claude", "--yes")["changed"]
    assert world.run("connect", "claude").returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="always names the path")
def test_the_command_goes_by_its_name_only_if_every_shell_finds_it(world, monkeypatch):
    def command_with(folder):
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.defpath}")
        world.json("connect", "claude", "--yes")
        return json.loads(host_files(world)[".mcp.json"])["mcpServers"]["loresift"]["command"]

    (world.home / "loresift").symlink_to(LORESIFT)
    assert command_with(world.home) == "loresift"
    assert command_with(os.path.dirname(LORESIFT)) == LORESIFT
