"""When it is evident that a source has two kinds of node. A wrong split would double nodes."""

import re

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.readers.listing import Listing

PEOPLE = "user|customer|client|buyer|reviewer|reader|viewer|listener|visitor|member|person|people"
WORKS = "item|product|movie|film|book|isbn|song|track|album|game|app|video|news|recipe|joke|anime"
PLACES = "venue|place|location|poi|business|restaurant|hotel|store|group|club|event|forum|subreddit"
PAPERS = "paper|article|publication|patent|document|doc"
DRUGS = "drug|compound|chemical|ligand"
GENES = "gene|protein|mirna|lncrna"
# Only pairs in which nothing can be both. A predator can be prey, and a regulator a target.
TWO_KINDS = [
    (PEOPLE, f"{WORKS}|{PLACES}|{PAPERS}|artist|page|post|thread|tag|hashtag|repo|project|ad"),
    ("author|inventor|editor", f"{PAPERS}|book|page|journal|venue"),
    (PAPERS, "word|term|keyword|topic|tag"),
    ("actor|director", "movie|film|event"),
    ("director|investor|person|employee", "company|companies|board|firm|organi[sz]ation"),
    ("student", "course|class|school"),
    ("host", "virus|parasite|pathogen|phage|parasitoid"),
    ("plant", "pollinator|visitor|herbivore|frugivore|disperser|animal|insect|bird"),
    ("species", "site|island|habitat"),
    (DRUGS, f"target|{GENES}|disease|indication|sideeffect"),
    (GENES, "disease|phenotype|pathway"),
    ("disease", "symptom|patient|microbe"),
    ("recipe", "ingredient"),
    ("country|countries", "product"),
]
# Each of these counts puts the chance of a false split at about one in a million.
LEAST_RETURNS, LEAST_EXPECTED = 20, 14


def why_two_mode(listing: Listing) -> str:
    """The evidence in words, or "" if there is none."""
    if listing.two_mode_because or listing.shape != "list" or listing.one_way is not None:
        return listing.two_mode_because
    if listing.end_names and names_two_kinds(*listing.end_names):
        return "{!r} and {!r} are two kinds of thing".format(*listing.end_names)
    if _keep_their_sides(listing.u, listing.v, len(listing.nodes)):
        return "no label ever changes sides"
    return ""


def names_two_kinds(first: str, second: str) -> bool:
    def is_a(things: str, name: str) -> bool:
        ending = "(e?s)?(id|idx|index|name|no|number|code|key|label|symbol|title|species|taxid)?"
        return bool(re.fullmatch(f"(id)?({things}){ending}", re.sub(r"[\W_]", "", name.casefold())))

    orders = (first, second), (second, first)
    return any(is_a(one, a) and is_a(other, b) for one, other in TWO_KINDS for a, b in orders)


def _keep_their_sides(u: Ints, v: Ints, n: int) -> bool:
    """Is no label in both columns, where one set of nodes would all but surely have put one?

    Labels must return with new partners, in both columns: a list grouped by its first column, or
    one of stars or lone pairs, keeps its sides by itself. And the smaller side must be so large
    that links with random partners would often land in it, which rules out a few hubs.
    """
    if np.isin(u[:10_000], v[:10_000]).any():  # which settles it for nearly every one-mode list
        return False
    is_first, is_second = np.bincount(u, minlength=n) > 0, np.bincount(v, minlength=n) > 0
    if (is_first & is_second).any():
        return False
    links = len(pd.unique(u.astype(np.int64) * n + v))
    smaller, larger = sorted([int(is_first.sum()), int(is_second.sum())])
    return links - larger >= LEAST_RETURNS and links * (smaller - 1) >= LEAST_EXPECTED * (n - 1)
