from driving import running
from loresift.sources.atoms.documents import DocumentSource
from support import add, contents

CHANGES = (
    "# Changes\n\n## Added\n\nCoupons.\n\n## Added\n\nThe [b]ledger \x1b[2J.\n\n## Gone\n\nFax.\n"
)


async def test_a_document_is_found_read_by_section_and_never_changed(world):
    world.write("CHANGELOG.md", CHANGES)
    add(world.open(), "A memory of the ledger.")
    before = contents(world.root)
    async with running(world) as ui:
        assert "Changes" not in ui.screen
        await ui.type("Dledger\n")
        await ui.see("CHANGELOG.md")
        assert "c sections" in ui.screen
        assert not any(text in ui.screen for text in ("○", "edit", "forget", "A memory", "\x1b"))
        await ui.type("depstw ")
        assert not ui.in_dialog
        await ui.type("cmatch\n")
        assert "section 3 of 4" in ui.words
        assert "The [b]ledger" in ui.words
        assert not any(text in ui.words for text in ("Coupons", "Fax"))
        await ui.press("c")
        await ui.type("whole\n")
        assert "Coupons" in ui.words
        await ui.press("escape", "escape")
        await ui.see("A memory of the ledger.")
    assert contents(world.root) == before


async def test_a_memory_is_promoted_and_that_is_undone(world):
    add(world.open(), "Refund by order line.", title="Partial refunds")
    async with running(world) as ui:
        await ui.press("w", "enter")
        (proposal,) = (world.root / "docs" / "proposals").iterdir()
        assert "Refund by order line." in proposal.read_text(encoding="utf-8")
        await ui.press("w", "enter")
        assert "already exists" in ui.words
        await ui.press("escape", "u")
        assert not proposal.exists()


async def test_no_document_is_read_for_the_first_frame(world, monkeypatch):
    world.write("docs/a.md", "# A\n")
    project = world.open()
    project.workspaces.save(project.workspace().update({"task": "Refunds"})).or_raise()
    loads = []
    monkeypatch.setattr(DocumentSource, "load", lambda *given: loads.append(given))
    monkeypatch.setattr("loresift_tui.screens.main.MainScreen._begin", lambda _self: None)
    async with running(world) as ui:
        assert "6 State" in ui.screen
    assert loads == []
