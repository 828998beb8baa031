"""Simple JavaScript expressions as syntax trees. They are parsed, and never run."""

import ast
import json
import re
from typing import NamedTuple

from webhand.automation.side.project import UnmappableError
from webhand.core.i18n import tr

MOST_TOKENS = 200
_TOKEN = re.compile(
    r"""\$\{(?P<variable>[^{}]*)\}
    | (?P<text>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')
    | (?P<number>(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?)
    | (?P<word>[A-Za-z]+)
    | (?P<sign>[=!]==?|[<>]=?|&&|\|\||\+\+|--|\S)""",
    re.VERBOSE,
)
# With these in their place, Python's grammar has JavaScript's precedence.
_SIGNS = {"===": "is", "!==": "is not", "&&": "and", "||": "or", "!": "~"}
_SIGNS |= {sign: sign for sign in ("==", "!=", "<", "<=", ">", ">=", *"+-*/()[],.")}
_WORDS = {"true": "True", "false": "False"}
_WORDS |= {word: word for word in ("Number", "String", "parseFloat", "parseInt", "includes", "toFixed", "toString")}


class Expression(NamedTuple):
    tree: ast.expr
    variables: dict[str, str]
    """What was written in `${…}`, by its name in the tree."""


def is_a_script() -> UnmappableError:
    return UnmappableError(tr("It needs JavaScript to be run, and webhand never runs a project's scripts."))


def parse_expression(source: str) -> Expression:
    variables: dict[str, str] = {}
    tokens: list[str] = []
    try:
        for token in _TOKEN.finditer(source):
            match token.lastgroup:
                case "variable":
                    tokens.append(f"v{len(variables)}")
                    variables[tokens[-1]] = token["variable"]
                case "text":
                    tokens.append(ascii(_text(token[0])))
                case "number":
                    tokens.append(token[0])
                case _:
                    tokens.append((_SIGNS | _WORDS)[token[0]])
            if len(tokens) > MOST_TOKENS:
                raise is_a_script()
        return Expression(ast.parse(" ".join(tokens), mode="eval").body, variables)
    except (LookupError, SyntaxError, ValueError):
        raise is_a_script() from None


def parse_return(script: str) -> Expression:
    """A script that only returns an expression."""
    if not (found := re.fullmatch(r"return\b[ \t]*(\S.*)", script.strip().removesuffix(";"), re.DOTALL)):
        raise is_a_script()
    return parse_expression(found[1])


def _text(quoted: str) -> str:
    if "${" in quoted:  # Versions of Selenium IDE disagree on what this means.
        raise UnmappableError(tr("It has a variable inside quotes. Take the quotes away, and import it again."))
    as_json = re.sub(r'\\.|"', lambda found: {"\\'": "'", '"': '\\"'}.get(found[0], found[0]), quoted[1:-1])
    return str(json.loads(f'"{as_json}"'))
