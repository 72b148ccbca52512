"""The labels that the plugin puts in prompts and in Markdown, by its `language` setting."""

from collections.abc import Mapping

from msgspec import Struct

from loresift.sources.memoir.items import ACTIONS, LESSONS, NOTE, WORK

GROUPS = (ACTIONS, LESSONS, WORK)
"""The sections of Hot Memory, in the order shown."""


class Language(Struct, frozen=True):
    tag: str
    groups: Mapping[str, str]
    """The label over each section of Hot Memory."""
    labels: Mapping[str, str]
    """Each section's name in Markdown."""
    prose: tuple[int, int]
    """What the plugin's own words add, in quarter tokens: with no block, and with one."""
    separator: str = ": "


LANGUAGES = {
    "zh": Language(
        "[项目记忆]",
        {ACTIONS: "行动：", LESSONS: "经验：", WORK: "近期状态："},
        {WORK: "工作记录", LESSONS: "经验教训", ACTIONS: "行动指南", NOTE: "备注"},
        (56 * 4 + 37, 68 * 4 + 43),
        "：",
    ),
    "en": Language(
        "[Project memory]",
        {ACTIONS: "Actions:", LESSONS: "Lessons:", WORK: "Recent state:"},
        {WORK: "Work Log", LESSONS: "Lessons Learned", ACTIONS: "Action Guide", NOTE: "Notes"},
        (242, 298),
    ),
    "de": Language(
        "[Projektgedächtnis]",
        {ACTIONS: "Nächste Schritte:", LESSONS: "Erkenntnisse:", WORK: "Aktueller Stand:"},
        {
            WORK: "Arbeitsprotokoll",
            LESSONS: "Erkenntnisse",
            ACTIONS: "Nächste Schritte",
            NOTE: "Notizen",
        },
        (263, 322),
    ),
    "ru": Language(
        "[Память проекта]",
        {ACTIONS: "Действия:", LESSONS: "Выводы:", WORK: "Текущее состояние:"},
        {
            WORK: "Журнал работы",
            LESSONS: "Выводы и опыт",
            ACTIONS: "Следующие действия",
            NOTE: "Заметки",
        },
        (249, 310),
    ),
}


def heading(language: str, section: str) -> str:
    label = LANGUAGES[language].labels[section]
    return f"{label} {LANGUAGES['en'].labels[section]}" if language == "zh" else label
