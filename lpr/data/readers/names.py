"""What a column's name says of it."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from lpr.data.readers.evidence import names_two_kinds

SOURCE = r"source|src|from|sender|caller|origin|follower|citing|head|ego"
TARGET = r"target|tgt|dst|dest|destination|to|receiver|recipient|callee|followee|cited|tail|alter"
ROLES = {
    "u": rf"(node|id)?({SOURCE})(node|user)?(id|name|label)?|u",
    "v": rf"(node|id)?({TARGET})(node|user)?(id|name|label)?|v",
    "weight": r"(edge|link)?weights?|w|count|value|strength|freq(uency)?",
    "amount": r"rating|stars|amount|(combined)?score|price|distance|duration|sign|prob(ability)?",
    "time": r"(unix|epoch|event|start|sent)?(time|timestamp|date|datetime)(utc|ms|s)?"
    r"|t|ts|when|epoch|start|onset|created(at|utc)?|sent(at)?",
    "period": r"year|month|week|day|hour",
    "truth": r"label|y|class|truth|(is|has)?(link|edge|interaction)|linked|connected|exists",
    "row": r"|id|index|idx|row|no|(edge|link|row|record)id|unnamed\d+",
}
FIRST_AND_SECOND = ("1", "2"), ("a", "b"), ("i", "j"), ("x", "y"), ("left", "right")
NUMBERED = re.compile(r"(?<![a-z])(?:[abijxy]|left|right)(?![a-z])|(?<!\d)[12](?!\d)")


def role_of(name: Any) -> str | None:
    plain = re.sub(r"[\W_]", "", str(name).casefold())
    return next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, plain)), None)


def named_ends(header: Sequence[str]) -> list[tuple[int, int]]:
    """The pairs of columns whose names make them the two ends of a link, likeliest first."""
    names = list(header[:40])
    roles = [role_of(name) for name in names]
    sources, targets = ([j for j, role in enumerate(roles) if role == end] for end in "uv")
    # Of source_id and source_name, the first.
    found = [(sources[0], targets[0])] if sources and len(sources) == len(targets) else []
    for a, b in combinations(range(len(names)), 2):
        if names_two_kinds(names[a], names[b]) or _are_twins(names[a], names[b], names):
            found.append((a, b))
    return list(dict.fromkeys(found))


def _are_twins(first: str, second: str, names: list[str]) -> bool:
    """As in gene1 and gene2, or Partner A and Partner B, where there is no third."""
    (stem, mark), (other_stem, other_mark) = _numbered(first), _numbered(second)
    if stem != other_stem or (mark, other_mark) not in FIRST_AND_SECOND or role_of(stem or "?"):
        return False
    third = {"1": "3", "a": "c"}.get(mark)
    return not any(re.sub(r"[\W_]", "", name.casefold()) == f"{stem}{third}" for name in names)


def _numbered(name: str) -> tuple[str, str]:
    """A name without its last mark such as 1 or B, and that mark."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z]\b)", " ", name).casefold()
    for match in reversed(list(NUMBERED.finditer(spaced))):
        return re.sub(r"[\W_]", "", spaced[: match.start()] + spaced[match.end() :]), match[0]
    return name, ""
