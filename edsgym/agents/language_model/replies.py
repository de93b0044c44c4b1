"""Finds the one action in a reply, or says why there is not exactly one."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

T = TypeVar("T")

LONGEST_ANSWER = 20_000  # characters at the end of a reply that are read
_THOUGHTS = re.compile(r"(?is)\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z")
# It begins a line, a sentence or a key of JSON, as "Last action: UP" is no answer.
_MARKER = re.compile(
    r"""(?imx) (?: ^ | (?<=[.!?{,]) ) [ \t*_`#>"'-]{0,9} (?: (?:my|final|next|chosen) \ ){0,2}
    (?:action|move|answer) [ *_`"']{0,9} [:=]"""
)
_NUMBER = r"-?[0-9]+(?:[ ]?[.,/-][ ]?[0-9]+)*"  # "1,2" is one token, and so names no action
_DECORATION = " \t\r\n*_`\"'.!:()[]{}<>"
_DOUBT = re.compile(r"(?i)\b(?:or|not|no|nor|never|cannot|avoid\w*|instead|unless)\b|n['\u2019]t\b")
_EXPLANATION = re.compile(r"(?i)\b(?:because|since)\b")
_CHOOSES = re.compile(
    r"(?i)\b(?:go|going|move|moving|play|press|choose|pick|select|action|answer)(?: is)?\W{0,4}$"
)


class Invalid(ValueError):
    """A reply does not give one legal action. The message tells the model why."""


def answer_in(reply: str, read: Callable[[str, bool], T]) -> T:
    """What `read` makes of the text after "Action:", or else of the whole reply.

    It is told whether the text had that marker.
    """
    text = _THOUGHTS.sub("", reply)
    if is_cut := len(text) > LONGEST_ANSWER:
        text = text[-LONGEST_ANSWER:].partition("\n")[2]
    _, *marked = _MARKER.split(text)
    if not marked:
        return read("" if is_cut else text, False)
    first, *others = (read(each, True) for each in marked)
    if any(other != first for other in others):
        raise Invalid("it gives more than one action")
    return first


def first_line(text: str) -> str:
    """The answer after a marker, without its explanation."""
    lines = (line for line in text.splitlines() if line.strip(_DECORATION))
    return _EXPLANATION.split(next(lines, ""))[0]


def expect_no_doubt(text: str) -> None:
    """Refuse words by which the action that is named may not be the one that is meant."""
    if _DOUBT.search(text):
        raise Invalid("it is not clear which action it chooses")


class Menu:
    """Actions to choose from, each with a name.

    Args:
        names: by number. They may include actions that are not legal now.
        legal: the numbers of those that are.
        numbered: whether a reply may give an action's number.
    """

    def __init__(self, names: Mapping[int, str], legal: list[int], numbered: bool) -> None:
        self.names, self.legal, self.numbered = names, legal, numbered
        self._meanings: dict[str, list[int]] = {}
        for number, name in names.items():
            if (key := _key(name)) and not (numbered and re.fullmatch("-?[0-9]+", name.strip())):
                self._meanings.setdefault(key, []).append(number)

    def label(self, action: int) -> str:
        """An action as a reply should give it."""
        return str(action) if self.numbered else self.names[action]

    def listing(self) -> str:
        """The legal actions, with their names where those say more than their numbers."""
        labels = [(self.label(each), self.names[each]) for each in self.legal]
        if all(label == name for label, name in labels):
            return ", ".join(label for label, _ in labels)
        return "\n" + "\n".join(f"{label}: {name}" for label, name in labels)

    def read(self, text: str, is_marked: bool) -> int:
        """The action that the text names. In prose, "right" or "3" alone is not taken for one."""
        text = first_line(text) if is_marked else text
        pattern = self._pattern(text)
        mentions = list(pattern.finditer(text))
        numbers = [each[0] for each in mentions if _key(each[0]) not in self._meanings]
        meanings = [set(self._meanings.get(_key(each[0]), ())) for each in mentions]
        meanings = [each for each in meanings if each]
        meanings += [{int(n) if re.fullmatch("[0-9]{1,9}", n) else -1} for n in numbers]
        if not any(is_marked or self._is_meant(each) for each in mentions):
            raise Invalid("it names no action")
        if len(numbers) > 1 or len(found := set.intersection(*meanings)) != 1:
            raise Invalid("it names more than one action")
        expect_no_doubt(pattern.sub(" ", text))
        if (action := found.pop()) not in self.legal:
            raise Invalid("that is not one of the legal actions")
        return action

    def _pattern(self, text: str) -> re.Pattern[str]:
        """It has only the names that the text may hold, as a game may have thousands."""
        squeezed = _key(text)
        keys = sorted((key for key in self._meanings if key in squeezed), key=len, reverse=True)
        words = [r"[\s_-]*".join(map(re.escape, key)) for key in keys]
        choices = "|".join(words + [_NUMBER] * self.numbered) or "(?!)"
        return re.compile(rf"(?i)(?:(?<![^\W_])|(?=\W))(?:{choices})(?:(?![^\W_])|(?<=\W))")

    def _is_meant(self, mention: re.Match[str]) -> bool:
        before, after = mention.string[: mention.start()], mention.string[mention.end() :]
        if not (before + after).strip(_DECORATION) or _CHOOSES.search(before[-20:]):
            return True
        word = mention[0]  # one that is spelt as no ordinary word is, such as UP or x(1,2)
        is_name = _key(word) in self._meanings and len(word) > 1
        return is_name and (word.isupper() or not re.fullmatch(r"[^\W\d]+", word))


def numbers_in(text: str, is_marked: bool) -> list[float]:
    """The numbers of an answer that is one list of them, with or without brackets."""
    text = first_line(text) if is_marked else text
    lists = set(re.findall(r"\[[-+0-9.eE,\s\[\]]*\]", text)) or {text.strip(" \t\r\n*_`\"'}")}
    if len(lists) > 1:
        raise Invalid("it gives more than one action")
    expect_no_doubt(text)
    try:
        return [float(each) for each in re.findall(r"[^\s,\[\]()]+", lists.pop().rstrip("."))]
    except ValueError:
        raise Invalid("it gives no list of numbers") from None


def _key(name: str) -> str:
    """A name in any case, with any spaces and hyphens between words. A minus sign is kept."""
    return re.sub(r"[\s_]+|-(?![0-9])", "", name.lower())
