"""What the answer to a question must look like, where its wording says."""

import re

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
NUMBER_WORD = r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|hundred|dozen|none|half)\b"
CLOCK = r"\d[:.h]\d\d|\d ?[ap]\.?m\b|\b(?:noon|midday|midnight|closed|o'clock)\b"
SHAPES = (
    (r"\b(what|which) year\b", r"\b(1\d|20)\d\d\b"),
    (r"\bwhat time\b|\bopening (hours|times)\b", CLOCK),
    (r"\be-?mail address\b|\b(what|which)\b.*\be-?mail\b(?! \w+s\b)", r"\S@\S"),
    (r"\b((tele)?phone|fax|mobile) number\b", r"\d[\d ()./-]{5,}\d"),
    (r"\b(street|postal|mailing) address\b", r"\d+\w?,? [^\W\d]{2}|[^\W\d]{3} \d"),
    (r"\bhow much\b|\b(price|cost|fee)\b", r"\d|\b(free|nothing|no charge)\b"),
    (r"\bhow (many|long|old|far|big|heavy|often)\b|\bnumber\b", rf"\d|{NUMBER_WORD}|\b(an?|every|each) \w+|ly\b"),
    (r"^when\b|\b(what|which) date\b", rf"\d|\b{MONTH}\b|day|\b(ago|every|after|before|noon|midnight)\b"),
)


def shape_wanted(question: str) -> re.Pattern[str] | None:
    shapes = (shape for wording, shape in SHAPES if re.search(wording, question, re.IGNORECASE))
    return next((re.compile(shape, re.IGNORECASE) for shape in shapes), None)
