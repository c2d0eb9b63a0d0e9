"""Write docs/settings.md and the plan in docs/teaching.md, from the declarations and the lessons."""

from pathlib import Path

from mlgui.cli.output import describe_topic
from mlgui.contract.setting_text import format_setting_value
from mlgui.storage.lesson_file import get_built_in_lessons
from mlgui.topics import TOPICS, find_topic

DOCS = Path(__file__).resolve().parent.parent / "docs"
GENERATED_MARKER = "<!-- The rest is written by scripts/write_reference.py. -->\n"
TOPICS_BY_WEEK = {
    "1–2": ("descent",),
    "3": ("logistic", "polynomial"),
    "4–5": ("network", "digits"),
    "6": ("diagnostics", "metrics", "spam"),
    "7": ("svm",),
    "8": ("kmeans", "pca"),
    "9": ("anomaly", "recommender"),
    "10": ("stochastic", "mapreduce"),
    "11": ("ocr",),
    "Projects": ("debug",),
}


def format_row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |\n"


def build_settings_page() -> str:
    text = (
        f"# Settings\n\n{GENERATED_MARKER}\nWhere scenes share a setting, this shows the first's default.\n"
    )
    for topic in map(describe_topic, TOPICS):
        dataset_ids = dict.fromkeys(name for names in topic["scene_datasets"].values() for name in names)
        text += f"\n## {topic['id']}\n\nData: {', '.join(f'`{name}`' for name in dataset_ids)}.\n\n"
        text += format_row("Name", "Default", "Accepts", "Scenes", "Meaning") + format_row(*["---"] * 5)
        for setting in topic["settings"]:
            scenes = "all" if setting["scenes"] == topic["scenes"] else ", ".join(setting["scenes"])
            default = format_setting_value(setting["default"])
            default_text = default if len(default) < 40 else default[:37] + "…"
            text += format_row(
                f"`{setting['name']}`", default_text, setting["accepts"], scenes, setting["help"]
            )
    return text


def build_teaching_page() -> str:
    text = (DOCS / "teaching.md").read_text("utf-8").partition(GENERATED_MARKER)[0] + GENERATED_MARKER + "\n"
    text += format_row("Week", "Tab", "Lessons") + format_row(*["---"] * 3)
    for week, topics in TOPICS_BY_WEEK.items():
        for topic in topics:
            lessons = [lesson for lesson in get_built_in_lessons().values() if lesson.topic == topic]
            titles = (f"{lesson.title['en']} (`{lesson.id}`)" for lesson in lessons)
            text += format_row(week, f"[{find_topic(topic).title}](topics/{topic}.md)", "; ".join(titles))
    return text


PAGES = {"settings.md": build_settings_page, "teaching.md": build_teaching_page}

if __name__ == "__main__":
    for name, build_page in PAGES.items():
        (DOCS / name).write_text(build_page(), "utf-8")
