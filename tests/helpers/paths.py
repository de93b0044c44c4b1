"""The folders that tests read, and the files that they write."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
SAVED = ROOT / "tests" / "saved"


def script(tmp_path, text, name="mine.py"):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def saved(tmp_path, text, name="set.txt", encoding="utf-8"):
    (path := tmp_path / name).write_bytes(text.encode(encoding))
    return path
