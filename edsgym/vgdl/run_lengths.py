"""Run lengths, as in rows of Sokoban: `4#` is `####`, and `2(#-)` is `#-#-`."""

import re

LONGEST = 257 * 256  # the largest level, with its bars
_TOKEN = re.compile(r"([0-9]*)([^0-9]?)")


def expand(line: str, longest: int = LONGEST) -> str | None:
    """The line written out, or None if it is not well formed or grows too long."""
    if len(line) > longest:
        return None
    groups = [(1, list[str]())]  # each open bracket's count, and what it holds so far
    size = 0
    for digits, character in _TOKEN.findall(line)[:-1]:
        is_count = len(digits) <= len(str(longest)) and int(digits or 0)
        if digits and (not is_count or character in ("", ")")):
            return None
        count, text = int(digits or 1), character
        if character == "(":
            groups.append((count, []))
            continue
        if character == ")":
            if len(groups) == 1:
                return None
            count, parts = groups.pop()
            text = "".join(parts)
            size -= len(text)
        if (size := size + count * len(text)) > longest:
            return None
        groups[-1][1].append(count * text)
    return "".join(groups[0][1]) if len(groups) == 1 else None
