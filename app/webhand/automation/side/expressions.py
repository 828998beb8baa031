"""Steps and conditions that give what a JavaScript expression would. Where its types leave doubt, there are none."""

import ast
from collections.abc import Sequence
from decimal import Decimal

from webhand.automation.comparisons import read_list
from webhand.automation.format import Calculate, Comparison, OnlyIf, Relation, SavedStep, SetVariable, TakePart
from webhand.automation.side.javascript import Expression, is_a_script
from webhand.automation.side.project import UnmappableError
from webhand.automation.side.variables import JsType, Variables, joined
from webhand.core.i18n import tr
from webhand.core.values import Value, Variable

_ARITHMETIC: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_RELATIONS: dict[type, Relation] = {
    ast.Eq: "is",
    ast.Is: "is",
    ast.NotEq: "is_not",
    ast.IsNot: "is_not",
    ast.Lt: "below",
    ast.LtE: "at_most",
    ast.Gt: "above",
    ast.GtE: "at_least",
}
_OPPOSITES: dict[Relation, Relation] = {"is": "is_not", "contains": "lacks", "below": "at_least", "above": "at_most"}
_OPPOSITES |= {opposite: relation for relation, opposite in _OPPOSITES.items()}


def constant(data: object) -> tuple[str, JsType]:
    """A JSON value as a variable's text. A list has an item on each line."""
    match data:
        case bool():
            return str(data).lower(), "boolean"
        case int() | float():
            return f"{Decimal(str(data)).normalize():f}", "number"
        case str():
            return data, "text"
        case list() if not any(isinstance(item, list) for item in data):
            items = [constant(item) for item in data]
            lines, kinds = "\n".join(text for text, _ in items), {kind for _, kind in items}
            if read_list(lines) == [text for text, _ in items] and kinds in ({"number"}, {"text"}, set()):
                return lines, "numbers" if kinds == {"number"} else "texts"
    raise UnmappableError(tr("A variable can hold only a text, a number, or a plain list of either."))


class Compiler:
    """For one expression. What its methods return holds only after `steps` have run."""

    def __init__(self, expression: Expression, variables: Variables) -> None:
        self.steps: list[SavedStep] = []
        self._tree, self._written = expression
        self._variables = variables

    def condition(self) -> Comparison:
        return self._condition(self._tree)

    def type(self) -> JsType:
        return self._type(self._tree)

    def assign(self, name: str) -> None:
        if not self._calculate(self._tree, name):
            value = self._value(self._tree)
            self.steps.append(SetVariable(name=name, value=value))

    def _type(self, node: ast.expr) -> JsType:
        match node:
            case ast.Name(id=name) if name in self._written:
                return self._variables.reference(self._written[name])[1]
            case ast.Constant() | ast.List():
                return _literal(node)[1]
            case ast.BinOp(op=ast.Add()):
                kinds = {self._type(node.left), self._type(node.right)}
                if "text" in kinds and not kinds & {"texts", "numbers", "window"}:
                    return "text"
                if kinds != {"number"}:
                    raise _in_doubt()
                return "number"
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Invert()):
                return "boolean"
            case ast.BinOp() | ast.UnaryOp() | ast.Call(func=ast.Name(id="Number" | "parseFloat" | "parseInt")):
                return "number"
            case ast.Call(func=ast.Attribute(attr="includes")):
                return "boolean"
            case ast.Call(func=ast.Name(id="String") | ast.Attribute(attr="toString" | "toFixed")):
                return "text"
        raise is_a_script()

    def _value(self, node: ast.expr) -> Value:
        kind = self._type(node)
        match node:
            case ast.Name(id=name):
                return self._variables.reference(self._written[name])[0]
            case ast.Constant() | ast.List():
                return _literal(node)[0]
            case ast.BinOp() if kind == "text":
                return joined([self._value(node.left), self._value(node.right)])
            case (
                ast.Call(func=ast.Name(id="String"), args=[inner])
                | ast.Call(func=ast.Attribute(value=inner, attr="toString"), args=[])
            ) if self._type(inner) in ("text", "number", "boolean"):
                return self._value(inner)
            case ast.BoolOp(values=operands) if any(self._type(each) != "boolean" for each in operands):
                raise is_a_script()  # Its result is one of its operands.
        name = self._variables.spare()
        if kind == "boolean":
            self._decide(node, name)
        elif not self._calculate(node, name):
            raise is_a_script()
        return Variable(variable=name)

    def _calculate(self, node: ast.expr, name: str) -> bool:
        decimals: int | None
        match node:
            case ast.Call(func=ast.Attribute(value=inner, attr="toFixed"), args=[ast.Constant(value=int(places))]) if (
                places <= 10 and self._type(inner) == "number"
            ):
                formula, decimals = self._formula(inner), places
            case ast.BinOp() | ast.UnaryOp() | ast.Call() if self._type(node) == "number":
                formula, decimals = self._formula(node), None
            case _:
                return False
        step = Calculate(name=name, formula=formula, decimals=decimals, spelling="decimal_point", trimmed=True)
        self.steps.append(step)
        return True

    def _formula(self, node: ast.expr, *, bracketed: bool = False) -> Value:
        kind = self._type(node)
        match node:
            case ast.BinOp() if kind == "number" and (sign := _ARITHMETIC.get(type(node.op))):
                left, right = (self._formula(side, bracketed=True) for side in (node.left, node.right))
                return joined(["(" * bracketed, left, f" {sign} ", right, ")" * bracketed])
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                return joined(["-", self._formula(inner, bracketed=True)])
            case (
                ast.UnaryOp(op=ast.UAdd(), operand=inner)
                | ast.Call(func=ast.Name(id="Number" | "parseFloat"), args=[inner])
            ):
                return self._formula(inner, bracketed=bracketed)
            case ast.Call(func=ast.Name(id="parseInt"), args=[inner] | [inner, ast.Constant(value=10)]):
                text, whole = joined([self._value(inner), "."]), self._variables.spare()
                self.steps.append(TakePart(name=whole, value=text, before="."))
                return Variable(variable=whole)
            case ast.Name() | ast.Constant() if kind in ("text", "number", "unknown"):
                value = self._value(node)
                if kind == "number" or not isinstance(value, str) or value.isdecimal():
                    return value
        raise is_a_script()

    def _operand(self, node: ast.expr) -> Value:
        """A comparison reads a number from its text by itself."""
        match node:
            case ast.Call(func=ast.Name(id="Number" | "parseFloat"), args=[ast.Name() as inner]):
                return self._formula(inner)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant()):
                return self._formula(node)
        return self._value(node)

    def _condition(self, node: ast.expr) -> Comparison:
        match node:
            case ast.UnaryOp(op=ast.Invert(), operand=inner):
                test = self._condition(inner)
                return test.model_copy(update={"relation": _OPPOSITES[test.relation]})
            case ast.Compare(left=left, ops=[sign], comparators=[right]):
                return self._comparison(left, sign, right)
            case ast.Call(func=ast.Attribute(value=whole, attr="includes"), args=[part]):
                if self._type(whole) != "text":
                    raise _in_doubt()
                return _exactly(self._value(whole), "contains", self._value(part))
            case ast.BoolOp():
                self._decide(node, name := self._variables.spare())
                return _exactly(Variable(variable=name), "is", "true")
            case ast.Compare() | ast.Call(func=ast.Attribute(attr="includes")):
                raise is_a_script()
        match self._type(node):
            case "boolean":
                return _exactly(self._value(node), "is", "true")
            case "text":
                return _exactly(self._value(node), "is_not", "")
            case "number":
                return _as_numbers(self._operand(node), "is_not", "0")
        raise _in_doubt()

    def _comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> Comparison:
        kinds, relation = {self._type(left), self._type(right)}, _RELATIONS[type(sign)]
        is_loose = not isinstance(sign, ast.Is | ast.IsNot)
        if kinds == {"number"} or (is_loose and kinds in ({"number", "text"}, {"number", "unknown"})):
            return _as_numbers(self._operand(left), relation, self._operand(right))
        if kinds in ({"text"}, {"boolean"}) or (isinstance(sign, ast.Eq | ast.NotEq) and kinds == {"text", "unknown"}):
            return _exactly(self._value(left), relation, self._value(right))
        raise _in_doubt()

    def _decide(self, node: ast.expr, name: str) -> None:
        """Set the variable to true or false. As in JavaScript, `&&` and `||` stop once the answer is known."""
        if isinstance(node, ast.BoolOp):
            undecided = _exactly(Variable(variable=name), "is", str(isinstance(node.op, ast.And)).lower())
            self._decide(node.values[0], name)
            for operand in node.values[1:]:
                outer, self.steps = self.steps, []
                self._decide(operand, name)
                self.steps = [*outer, _only_if(undecided, self.steps)]
        else:
            test = self._condition(node)
            self.steps += [
                SetVariable(name=name, value="false"),
                _only_if(test, [SetVariable(name=name, value="true")]),
            ]


def _literal(node: ast.expr) -> tuple[str, JsType]:
    try:
        return constant(ast.literal_eval(node))
    except (ValueError, TypeError):
        raise is_a_script() from None


def _only_if(condition: Comparison, steps: Sequence[SavedStep]) -> OnlyIf:
    return OnlyIf(condition=condition, steps=tuple(steps))


def _exactly(subject: Value, relation: Relation, value: Value) -> Comparison:
    return Comparison(subject=subject, relation=relation, value=value, kind="exact")


def _as_numbers(subject: Value, relation: Relation, value: Value) -> Comparison:
    return Comparison(subject=subject, relation=relation, value=value, kind="number", spelling="decimal_point")


def _in_doubt() -> UnmappableError:
    return UnmappableError(tr("Its result depends on how JavaScript mixes texts, numbers and other values."))
