"""Taking passwords and card numbers out of a person's words, before any model or any file can see it."""

import re

from webhand.core.masking import MASK, replace_secrets
from webhand.core.values import Values, spell
from webhand.text.instructions import FILLER, check_length, masked, unquoted

_NOUN = r"(?:pass(?:word|code|phrase)|pwd?|pin)(?: field| box)?"
_VALUE = rf"(?P<value>{FILLER}+|[^\s{FILLER}]+?)(?=[.,;]?(?:\s|$))"
_ENDS_CLAUSE = re.compile(r"[.,;]?\s*$|[.,;]\s| (?:and|then)\b")
_WORDINGS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_NOUN}(?: (?:for|on|at) \S+)?(?:(?: is| should be| will be|['’]s| to| with| as) |\s*[:=]\s*){_VALUE}",
        rf"\b{_NOUN},? (?P<loose>){_VALUE}",
        rf"(?<!\S){_VALUE} (?:is|as|for|in|into|goes in) (?:(?:my|the|our|his|her|their|a) )?(?:\w+ )?{_NOUN}"
        r"(?=[.,;!]|\s*$| (?:and|then|too|please)\b)",
        rf"\b(?:sign|log) ?(?:me |us )?(?:in|on) (?:as|with|using) \S+ (?:with|and|using|/) (?P<loose>){_VALUE}",
    )
)
_NOT_A_PASSWORD = re.compile(
    r"it|this|that|them|one|something|anything|nothing|what|me|you|wrong|right|(?:in)?correct|(?:in)?valid|empty|blank"
    r"|hidden|visible|shown|required|missing|weak|strong|expired|optional|saved|set|changed|reset|accepted|needed",
    re.IGNORECASE,
)
_UNLIKE_A_WORD = re.compile(r"\d|[^\w'’-]|_|[a-z][A-Z]")
_NAMES_A_CONTROL = re.compile(r"\b(?:click|press|tap|tick|untick|choose|select)(?: on)? $", re.IGNORECASE)
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[a-z]+)+")
_ABOUT_SIGNING_IN = re.compile(
    rf"\b(?:{_NOUN}|credentials|(?:sign|log)\w*[ -]?(?:\w+ )?(?:in|on|into))s?\b", re.IGNORECASE
)
_SHORTEST = 4
_VERB_LENGTH = 20


def lift_secrets(words: str, values: Values) -> str:
    """The words with a name such as `{password}` in place of each that they spell out, which `values` then holds."""
    check_length(words)
    words = replace_secrets(words, lambda kind, text: spell(values.keep_unnamed(kind, text)))
    for wording in _WORDINGS:
        for said in reversed([said for said in wording.finditer(masked(words)) if _gives_one(said, words)]):
            start, end = said.span("value")
            given = words[start:end]
            name = spell(values.keep_unnamed("password", unquoted(given)))
            words = words[:start] + (name if given == unquoted(given) else f'"{name}"') + words[end:]
    return words


def without_possible_passwords(words: str, harmless: str) -> str:
    """For words that were never tried on a page: a mask for each that is unlike a word, unless `harmless` has it.

    Where they speak of signing in, any plain word may be the password, so `harmless` stands in for them all.
    """
    if _ABOUT_SIGNING_IN.search(words):
        return harmless

    def shown(word: re.Match[str]) -> str:
        bare = word[0].strip(".,;:!?()\"'“”‘’")
        is_odd = len(bare) >= _SHORTEST and _UNLIKE_A_WORD.search(bare) and not bare.startswith("{")
        return word[0].replace(bare, MASK) if is_odd and bare not in harmless else word[0]

    return re.sub(r"\S+", shown, lift_secrets(words, Values()))


def _gives_one(said: re.Match[str], words: str) -> bool:
    start = said.start("value")
    value = words[start : said.end("value")]
    if _NAMES_A_CONTROL.search(words, max(0, start - _VERB_LENGTH), start) or _EMAIL.fullmatch(value):
        return False
    if FILLER in said["value"]:
        return "{" not in value and bool(unquoted(value))
    if _UNLIKE_A_WORD.search(value.rstrip("?!:")):
        return len(value) >= _SHORTEST and any(map(str.isalnum, value))
    # A plain word counts only where nothing else can be meant: "my password is swordfish".
    stands_alone = "loose" not in said.groupdict() and _ENDS_CLAUSE.match(words, said.end("value"))
    return bool(stands_alone) and not _NOT_A_PASSWORD.fullmatch(value)
