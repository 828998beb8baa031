"""Arithmetic on variables, in exact decimals. A formula is parsed and walked, and never run as code."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from webhand.automation.comparisons import MARKS
from webhand.automation.format import Calculate
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.values import Secret, Value, Variable, parts_of, spell
from webhand.text.numbers import DecimalMark, Figure, possible_numbers

MOST_TOKENS = 200
MOST_DECIMALS = 10
_TOKEN = re.compile(r"[.,]?\d+(?:[.,]\d+)*|\S")
_SIGNS = {"×": "*", "x": "*", "÷": "/", "−": "-", "–": "-", **{sign: sign for sign in "+-*/()"}}
_OPERATIONS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


class Formula(NamedTuple):
    tree: ast.expr
    operands: dict[str, str | Variable | Secret]
    """By their names in the tree. A variable's text is never parsed as a part of the formula."""


def calculated(step: Calculate, resolve: Callable[[Value], str]) -> str:
    formula, mark = parse_formula(step.formula), MARKS.get(step.spelling)
    numbers = {name: _number(resolve(operand), mark) for name, operand in formula.operands.items()}
    places = MOST_DECIMALS if step.decimals is None else step.decimals
    try:
        number = _evaluate(formula.tree, numbers).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    except ArithmeticError as error:
        raise StepError(
            tr("{formula} divides by zero, or its result is too large. Check its numbers.", formula=spell(step.formula))
        ) from error
    if step.decimals is None:  # As many as it needs, and no fewer than its numbers have: 1.50 + 1 is 2.50.
        models = [] if step.trimmed else numbers.values()
        places = max(-int(each.as_tuple().exponent) for each in [number.normalize(), Decimal(0), *models])
    text = f"{number or Decimal(0):.{places}f}"
    return text.replace(".", ",") if mark == "comma" else Figure(text)


def parse_formula(formula: Value) -> Formula:
    """Raises `StepError` unless it is made of numbers, variables, `+ - * / %` and brackets."""
    tokens: Sequence[str | Variable | Secret] = [
        token for part in parts_of(formula) for token in (_TOKEN.findall(part) if isinstance(part, str) else [part])
    ]
    operands: dict[str, str | Variable | Secret] = {}
    source: list[str] = []
    try:
        for token in tokens:
            if not isinstance(token, str) or token[-1].isdecimal():
                source.append(f"n{len(operands)}")
                operands[source[-1]] = token
            elif token == "%":
                source[-1] = f"({source[-1]} / 100)" if source[-1] in operands else "%"
            else:
                source.append(_SIGNS[token])
        tree = ast.parse(" ".join(source) if len(source) <= MOST_TOKENS else "", mode="eval").body
    except (SyntaxError, LookupError):
        raise _not_a_formula(formula) from None
    allowed = (ast.BinOp, ast.UnaryOp, ast.Name, ast.Constant, ast.Load, *_OPERATIONS)
    if not all(isinstance(node, allowed) for node in ast.walk(tree)):
        raise _not_a_formula(formula)
    return Formula(tree, operands)


def _evaluate(node: ast.expr, numbers: dict[str, Decimal]) -> Decimal:
    if isinstance(node, ast.BinOp):
        return _OPERATIONS[type(node.op)](_evaluate(node.left, numbers), _evaluate(node.right, numbers))
    if isinstance(node, ast.UnaryOp):
        return _OPERATIONS[type(node.op)](_evaluate(node.operand, numbers))
    return numbers[node.id] if isinstance(node, ast.Name) else Decimal(ast.unparse(node))


def _number(text: str, mark: DecimalMark | None) -> Decimal:
    if isinstance(text, Figure):
        return Decimal(text)
    readings = possible_numbers(text, mark) or possible_numbers(text)
    if not readings:
        raise StepError(tr('There is no number in "{text}" to calculate with.', text=text[:80]))
    if len(readings) > 1:
        raise StepError(
            tr(
                '"{text}" could mean {readings}. Say in this step how numbers are written, or take just the number '
                "from the text first.",
                text=text[:80],
                readings=tr(" or ").join(map(str, readings[:4])),
            )
        )
    return readings[0]


def _not_a_formula(formula: Value) -> StepError:
    return StepError(
        tr(
            '"{formula}" cannot be calculated. Use numbers, variables, + − × ÷ % and brackets, as in {example}.',
            formula=spell(formula)[:120],
            example="({price} + 4.90) × 2",
        )
    )
