"""Copies the definitions of webhand that an exported script reaches, so that the script runs without webhand.

Names are followed from module to module, and their definitions are put in one namespace. Those in
`REPLACED` come from `resources/export/stand_ins.py` instead, which cuts off the other libraries and webhand's files.
"""

import ast
import builtins
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from graphlib import TopologicalSorter
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from webhand.core.resources import resource_path
from webhand.core.strings import numbered

STAND_INS = "export.stand_ins"
REPLACED = {
    "pydantic": ("Field", "field_validator", "model_validator"),
    "webhand.automation.approval": ("approved_risks",),
    "webhand.automation.calls": ("called_automations",),
    "webhand.automation.one_time_codes": ("one_time_code",),
    "webhand.automation.steps.handlers": ("APP_HANDLERS",),
    "webhand.browser.embedded": ("EmbeddedDriver",),
    "webhand.core.record": ("Record",),
    "webhand.core.resources": ("resource_text",),
    "webhand.core.sites": ("_suffixes",),
    "webhand.executor.downloads": ("Receipt",),
    "webhand.grounding.embeddings": ("similarities",),
    "webhand.storage.approvals": ("is_known_harmless", "note_harmless"),
    "webhand.storage.folders": ("home_folder",),
    "webhand.storage.settings": ("load_settings",),
    "webhand.text.dates": ("date_order", "relative_day", "_month_names", "_words_beside_dates"),
    "webhand.text.matching": ("misspelled", "nearest"),
    "webhand.text.numbers": ("decimal_mark",),
    "webhand.text.words": ("_stemmer",),
}
_PACKAGES = {"webhand": Path(__file__).parent.parent, "export": resource_path("export")}
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Symbol(NamedTuple):
    module: str
    name: str = ""
    """Empty for the module itself."""


class Linked(NamedTuple):
    imports: str
    definitions: str
    names: dict[Symbol, str]
    """What each is called in the script."""
    strings: set[str]
    """The string constants in the definitions."""


class _Module(NamedTuple):
    definitions: dict[str, ast.stmt]
    imports: dict[str, Symbol]


def link(roots: Sequence[Symbol], reserved: Iterable[str]) -> Linked:
    """The roots keep their names. Any other symbol is renamed if its name is `reserved` or taken."""
    linker = _Linker()
    for root in roots:
        linker.uses[root] = []
    linker.follow()
    names: dict[Symbol, str] = {}
    taken = {*reserved, *dir(builtins)}
    for symbol, nodes in linker.uses.items():
        plain = [] if symbol in linker.shadowed else [symbol.name or symbol.module]
        qualified = numbered(f"{symbol.module.rpartition('.')[2]}_{symbol.name.lstrip('_')}", "_")
        taken.add(names.setdefault(symbol, next(name for name in chain(plain, qualified) if name not in taken)))
        for node in nodes:
            setattr(node, "id" if isinstance(node, ast.Name) else "name", names[symbol])
    return Linked(_import_lines(names), "\n\n\n".join(linker.sections()), names, linker.strings)


class _Linker(ast.NodeTransformer):
    """Notes each use of a global, turns `module.name` into a plain name, and drops type hints that nothing reads."""

    def __init__(self) -> None:
        self.uses: dict[Symbol, list[ast.AST]] = {}
        self.shadowed: set[Symbol] = set()
        """Used where a local variable has the same name."""
        self.strings: set[str] = set()
        self._read = cache(_read)
        self._copied: dict[ast.stmt, ast.AST] = {}
        self._module = ""
        self._locals: set[str] = set()
        self._is_in_class = False

    def follow(self) -> None:
        followed = 0
        while new := list(self.uses)[followed:]:
            followed += len(new)
            for symbol in (each for each in new if _file(each.module)):
                if (node := self._read(symbol.module).definitions[symbol.name]) not in self._copied:
                    self._module, self._is_in_class = symbol.module, False
                    self._copied[node] = self.visit(node)
                    if isinstance(node, ast.FunctionDef | ast.ClassDef):
                        self.uses[symbol].append(node)

    def sections(self) -> Iterator[str]:
        """Each module's definitions, after those of the modules that it imports."""
        modules = dict.fromkeys(symbol.module for symbol in self.uses if _file(symbol.module))
        graph = {
            module: [STAND_INS, *(self._resolve(each).module for each in self._read(module).imports.values())]
            for module in modules
        }
        for module in filter(modules.__contains__, TopologicalSorter(graph | {STAND_INS: []}).static_order()):
            nodes = dict.fromkeys(self._read(module).definitions.values())
            copies = (ast.unparse(self._copied[node]) for node in nodes if node in self._copied)
            yield f"# From {module}\n\n" + "\n\n".join(copies)

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, _SCOPES):
            return super().visit(node)
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        outer = self._locals, self._is_in_class
        self._locals, self._is_in_class = self._locals | {*_bound(ast.iter_child_nodes(node))}, False
        self.generic_visit(node)
        self._locals, self._is_in_class = outer
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self._is_in_class = True
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if self._is_in_class or node.value is None:  # A field's type is read.
            return self.generic_visit(node)
        return self.generic_visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        self.strings.add(str(node.value))
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        is_field = self._is_in_class and isinstance(node.ctx, ast.Store)
        return self._use(symbol) if not is_field and (symbol := self._global(node)) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        owner = self._global(node.value) if isinstance(node.value, ast.Name) else None
        if owner and not owner.name and _file(owner.module):
            return self._use(self._resolve(Symbol(owner.module, node.attr)))
        return self.generic_visit(node)

    def _use(self, symbol: Symbol) -> ast.Name:
        self.uses.setdefault(symbol, []).append(node := ast.Name(symbol.name))
        if (symbol.name or symbol.module) in self._locals:
            self.shadowed.add(symbol)
        return node

    def _global(self, node: ast.Name) -> Symbol | None:
        definitions, imports = self._read(self._module)
        if node.id in self._locals or not (node.id in definitions or node.id in imports):
            return None
        return self._resolve(imports.get(node.id, Symbol(self._module, node.id)))

    def _resolve(self, symbol: Symbol) -> Symbol:
        """Where it is defined."""
        module, name = symbol
        if name in REPLACED.get(module, ()):
            return Symbol(STAND_INS, name)
        if not name or not _file(module) or name in self._read(module).definitions:
            return symbol
        imported = self._read(module).imports.get(name)
        return self._resolve(imported) if imported else Symbol(f"{module}.{name}")


@cache
def _file(module: str) -> Path | None:
    """None for a library's module."""
    package, *parts = module.split(".")
    if package not in _PACKAGES:
        return None
    path = _PACKAGES[package].joinpath(*parts)
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def _read(module: str) -> _Module:
    path, found = _file(module), _Module({}, {})
    assert path
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        match node:
            case ast.Import(names=aliases):
                found.imports.update({each.asname or each.name: Symbol(each.name) for each in aliases})
            case ast.ImportFrom(module=str(source), names=aliases):
                found.imports.update({each.asname or each.name: Symbol(source, each.name) for each in aliases})
            case ast.FunctionDef() | ast.ClassDef() | ast.Assign() | ast.AnnAssign():
                found.definitions.update(dict.fromkeys(_bound([node]), node))
    return found


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The names that these bind in their own scope."""
    for node in nodes:
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.arg(arg=name)
                | ast.alias(name=name)
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.ExceptHandler(name=str(name))
            ):
                yield name
        if not isinstance(node, (*_SCOPES, ast.ClassDef)):
            yield from _bound(ast.iter_child_nodes(node))


def _import_lines(names: dict[Symbol, str]) -> str:
    members = defaultdict(list)
    for (module, member), name in sorted(names.items()):
        if not _file(module):
            members[bool(member), module].append(
                name if name == (member or module) else f"{member or module} as {name}"
            )
    standard: list[str] = []
    others: list[str] = []
    for (is_from, module), listed in sorted(members.items()):
        lines = standard if module.partition(".")[0] in sys.stdlib_module_names else others
        lines.append(f"{f'from {module} ' if is_from else ''}import {', '.join(listed)}")
    return "\n".join([*standard, "", *others])
