"""Makes a file's mutants with mutmut's operators, and puts one into the running process.

mutmut's own runner leaves out decorated functions, which here are the transactions.
"""

import ast
import gc
import hashlib
import importlib
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from types import FunctionType

import libcst as cst
import libcst.matchers as m
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

CONTEXT = 4  # words and signs on each side of the change, in a mutant's name
LOG_CALL = m.Call(func=m.Attribute(value=m.Name("logger")))
UNMUTATED = m.Annotation() | m.Decorator() | LOG_CALL | m.Expr(LOG_CALL) | m.Expr(m.SimpleString())
QUERY_STEPS = ("filter", "exclude", "unfinished", "unheld", "locked", "select_for_update")
QUERY_STEP = m.Call(func=m.Attribute(attr=m.OneOf(*map(m.Name, QUERY_STEPS))))
# Those of mutmut, less a string's case, and two of ours: without a statement, and without a step of a query.
OPERATORS = [
    *(
        (kind, operator)
        for kind, name, operator in mutation_operators
        if not name.endswith(("lower", "upper"))
    ),
    (cst.Expr | cst.Raise | cst.Del, lambda _: [cst.Pass()]),
    (cst.Call, lambda call: [call.func.value] if m.matches(call, QUERY_STEP) else []),
]


@dataclass
class Mutant:
    name: str
    path: Path
    unit: str  # the function, method or constant
    code: str  # of that unit, mutated
    lines: range  # a test that runs none of these cannot notice it

    @property
    def digest(self):
        return hashlib.sha256(self.code.encode()).hexdigest()[:16]

    def apply(self):
        """Changes the function itself, so every name and decorator that holds it has the mutant."""
        namespace = vars(module_of(self.path))
        (new,) = ast.parse(self.code).body
        if not isinstance(new, ast.FunctionDef | ast.AsyncFunctionDef):  # a constant, changed by hand
            exec(self.code, namespace)
            return
        new.decorator_list = []
        holder = ast.parse("class Holder: pass")  # for `super()`
        holder.body[0].body = [new]
        exec(compile(holder, namespace["__file__"], "exec"), scratch := dict(namespace))
        function, mutated = functions_of(self.path)[self.unit], vars(scratch["Holder"])[new.name]
        # A mutant without its `super()` still has to fit the function's closure.
        function.__code__ = mutated.__code__.replace(co_freevars=function.__code__.co_freevars)
        function.__defaults__, function.__kwdefaults__ = mutated.__defaults__, mutated.__kwdefaults__


def module_of(path):
    module = importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    assert path.samefile(module.__file__), f"{module} is not the copy's"
    return module


@cache
def functions_of(path):
    file = module_of(path).__file__
    gc.unfreeze()  # or the collector would not list them
    functions = (each for each in gc.get_objects() if type(each) is FunctionType)
    return {each.__code__.co_qualname: each for each in functions if each.__code__.co_filename == file}


def mutants_of(target):
    return _numbered(mutant for path in target.paths for mutant in _mutants_in(path, target))


def _numbered(mutants):
    """Tells apart those that have the same name."""
    seen = Counter()
    for mutant in mutants:
        seen[mutant.name] += 1
        if seen[mutant.name] > 1:
            mutant.name += f" #{seen[mutant.name]}"
        yield mutant


def _mutants_in(path, target):
    wrapper = MetadataWrapper(cst.parse_module(path.read_text()))
    module, places = wrapper.module, wrapper.resolve(PositionProvider)
    by_hand = [each for each in target.by_hand if each["file"] == str(path)]
    for name, unit in _units(module):
        if target.functions and name not in target.functions:
            continue
        original, is_function = module.code_for_node(unit), isinstance(unit, cst.FunctionDef)
        whole = range(places[unit].start.line, places[unit].end.line + 1 if is_function else 10**6)
        changes = []
        for each in [each for each in by_hand if each["old"] in original]:
            by_hand.remove(each)
            changes.append((original.replace(each["old"], each["new"], 1), whole))
        for node, statement, new in _changes(unit, unit) if is_function else ():
            lines = range(places[statement].start.line, places[node].end.line + 1)
            code = module.code_for_node(unit.deep_replace(node, new))
            changes.append((code, whole if statement is unit else lines))
        for code, lines in dict(changes).items():
            if (change := describe(original, code)) and _is_valid(code):
                yield Mutant(f"{path.stem}.{name}: {change}", path, name, code, lines)
    assert not by_hand, f"no longer in the source: {by_hand}"


def _units(parent, prefix=""):
    for node in parent.body:
        if isinstance(node, cst.FunctionDef):
            yield prefix + node.name.value, node
        elif isinstance(node, cst.ClassDef):
            yield from _units(node.body, f"{prefix}{node.name.value}.")
        elif not prefix and m.matches(node, m.SimpleStatementLine([m.Assign() | m.AnnAssign()])):
            yield m.findall(node, m.Name())[0].value, node


def _changes(node, statement):
    if m.matches(node, UNMUTATED):
        return
    if isinstance(node, cst.BaseStatement):
        statement = node
    for kind, operator in OPERATORS:
        if isinstance(node, kind):
            yield from ((node, statement, new) for new in operator(node))
    for child in node.children:
        yield from _changes(child, statement)


def _is_valid(code):
    try:
        compile(code, "", "exec")
    except SyntaxError:
        return False
    return True


def _shared(left, right):
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(left, right, strict=False))))


def describe(original, mutated):
    """`before{old => new}after`, which stays the same when lines move. Nothing, if nothing changes."""
    old, new = (re.findall(r" ?(?:\w+|\S)", " ".join(code.split())) for code in (original, mutated))
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    was, now = ("".join(words[start : len(words) - end]).strip() for words in (old, new))
    if was == now or (was, now) == ("False", "None"):
        return None
    before, after = old[max(start - CONTEXT, 0) : start], old[len(old) - end :][:CONTEXT]
    return f"{''.join(before).strip()}{{{was} => {now}}}{''.join(after)}"
