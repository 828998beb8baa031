"""Splitting text into words and stems, and the stop lists for that."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import Stemmer


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    "a an the this that these those to of for from with at by as on in into under and or is are am be was were it its "
    "i me my we us our you your he she his her they them their there please s d ll m re ve"
)
# What people call any control: "the Save button" says no more than "Save".
CONTROL_WORDS = word_set(
    "button link field box checkbox textbox input icon option dropdown slider tab menu list row form entry next "
    "editor cell column tree"
)
PLACE_WORDS = word_set("beside near inside within below")
# Words that can come and go without changing what a label asks for.
LABEL_FILLER = word_set("please enter select choose your full required optional now here address number")
QUESTION_WORDS = word_set(
    "what which who whom whose when where why how many much do does did has have had can could will would should "
    "tell give show find out get say says according page site website within called"
)
# Nouns for a member of any list, and verbs that ask only for it to be opened.
ITEM_WORDS = word_set("item row result entry record product thing one line article hit match link option")
OPENING_WORDS = word_set("open show view see like want take choose pick select click go search page")

_stemmer = Stemmer.Stemmer("english")


@lru_cache(maxsize=65_536)
def spoken(text: str) -> tuple[str, ...]:
    """Every word in order, without case, accents or punctuation. Text with no word is one word itself."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return tuple(
        re.findall(r"[^\W\d_]+|\d+", re.sub(r"\be-(?=\w)", "e", bare.casefold())) or bare.strip("\"“”' ").split()
    )


@lru_cache(maxsize=65_536)
def terms(text: str) -> tuple[str, ...]:
    """The stems of the words that carry meaning."""
    words = spoken(text)
    return tuple(_stemmer.stemWords([word for word in words if word not in FUNCTION_WORDS] or words))


def stems(words: Iterable[str]) -> frozenset[str]:
    """A stop list in the form that `terms` gives."""
    return frozenset(terms(" ".join(words)))


def naming_terms(text: str) -> tuple[str, ...]:
    """The terms of an instruction, less the words that fit any control."""
    words = [word for word in spoken(text) if word not in CONTROL_WORDS | FUNCTION_WORDS]
    return terms(" ".join(words) if words else text)
