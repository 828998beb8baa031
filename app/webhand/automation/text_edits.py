"""What a person meant by changing a long text: the part that they added or replaced, and where."""

import re
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from webhand.core.actions import Type
from webhand.core.targets import Target

ANCHOR_WORDS = 4
_TOKEN = re.compile(r"\s+|\S+")


def edits_of(target: Target, old: str, new: str) -> list[Type]:
    """The steps that make the same changes to another text. They go upwards, so none leans on another's words."""
    lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    hunks = SequenceMatcher(None, [*map(str.strip, lines)], [*map(str.strip, new_lines)], autojunk=False).get_opcodes()
    changed = [(start, new_start) for kind, start, _, new_start, _ in reversed(hunks) if kind != "equal"]
    stages = [old, *(_joined(lines[:start], new_lines[new_start:]) for start, new_start in changed[:-1]), new]
    edits = [edit for before, after in pairwise(stages) if (edit := _edit(target, before, after))]
    return edits if all(edit.append or edit.edits_within for edit in edits) else [Type(target=target, value=new)]


def _edit(target: Target, old: str, new: str) -> Type | None:
    if new.startswith(old):
        return Type(target=target, value=new[len(old) :], append=True) if new != old else None
    if new.endswith(old):
        return Type(target=target, value=new.removesuffix(old), after="")
    before, removed, added, rest = _difference(old.rstrip(), new.rstrip())
    if not removed.strip() and not rest:
        return Type(target=target, value=added, append=True) if added else None
    if 2 * len(before + rest) < len(old.strip()):
        return Type(target=target, value=new)
    if not removed.strip():
        return Type(target=target, value=added.removesuffix(removed), after=_anchor(old, before, "", ANCHOR_WORDS))
    value = added.lstrip() if removed[0].isspace() else added
    return Type(target=target, value=value, after=_anchor(old, before, removed, 0) or None, replaces=removed.strip())


def _joined(head: list[str], tail: list[str]) -> str:
    start = "".join(head)
    return start + ("\n" if tail and not start.endswith("\n") else "") + "".join(tail)


def _difference(old: str, new: str) -> tuple[str, str, str, str]:
    """The common start, the parts that differ, and the common end. Words stay whole, and the start ends with one."""
    before = "".join(_shared(_TOKEN.findall(old), _TOKEN.findall(new))).rstrip()
    old, new = old[len(before) :], new[len(before) :]
    rest = "".join(reversed(_shared(_TOKEN.findall(old)[::-1], _TOKEN.findall(new)[::-1])))
    return before, old.removesuffix(rest), new.removesuffix(rest), rest


def _shared(one: list[str], other: list[str]) -> list[str]:
    return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))]


def _anchor(text: str, before: str, removed: str, fewest: int) -> str:
    """The last words before the change: enough to tell the place from any other, and from one line if that does."""
    words, flat = before.split(), " ".join(text.split())
    least = min(fewest, len(before.rpartition("\n")[2].split()))
    for count in range(least, len(words)):
        anchor = words[len(words) - count :]
        if flat.count(" ".join([*anchor, *removed.split()])) == 1:
            return " ".join(anchor)
    return " ".join(words)
