"""Random GLSL statements. Every loop has a bounded counter, so every program terminates."""

from dataclasses import dataclass, replace
from itertools import count
from random import Random

from expressions import TYPE_NAMES, Scope, Variable


@dataclass(frozen=True)
class Place:
    """What a statement is allowed to do at its position in the program."""

    leave: tuple[str, ...]  # Forms that end the function or the invocation.
    effects: tuple[str, ...] = ()  # Forms that write memory.
    depth: int = 0
    loops: int = 0
    can_break: bool = False


class Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.functions: list[str] = []
        self.budget = 0
        self._numbers = count()

    def name(self, stem: str) -> str:
        return f"{stem}{next(self._numbers)}"

    def declare(self, scope: Scope, kind: str, lines: list[str]) -> Scope:
        """Declares a variable. Some start with a uniform value, which tests the divergence analysis."""
        name = self.name("v")
        source = scope.uniform_part() if self.random.random() < 0.3 else scope
        lines.append(f"{TYPE_NAMES[kind]} {name} = {source.expression(kind)};")
        return scope.with_variables(Variable(name, kind))

    def declare_array(self, scope: Scope, lines: list[str]) -> Scope:
        name, kind = self.name("a"), self.random.choice(scope.kinds("IIFV"))
        length = self.random.choice((2, 4, 4, 8, 16, 32))
        values = ", ".join(scope.expression(kind, 0) for _ in range(length))
        lines.append(f"{TYPE_NAMES[kind]} {name}[{length}] = {TYPE_NAMES[kind]}[]({values});")
        return scope.with_variables(Variable(f"{name}[I & {length - 1}]", kind),
                                    Variable(f"{name}[{self.random.randrange(length)}]", kind))

    def block(self, scope: Scope, place: Place, length: int) -> list[str]:
        lines: list[str] = []
        for _ in range(length):
            self.budget -= 1
            if self.random.random() < 0.1:
                scope = self.declare(scope, self.random.choice(scope.kinds("IIBFV")), lines)
            else:
                lines += self._statement(scope, place)
        return lines

    def _statement(self, scope: Scope, place: Place) -> list[str]:
        weights = {self._assignment: 10.0, self._call: 1.5 if self.functions else 0,
                   self._effect: 1 if place.effects else 0,
                   self._jump: 3 if place.can_break else 0.5}
        if self.budget > 0 and place.depth < 5:
            weights |= {self._branch: 4, self._switch: 1, self._loop: 3 if place.loops < 3 else 0}
        return self.random.choices(list(weights), list(weights.values()))[0](scope, place)

    def _nested(self, scope: Scope, place: Place) -> list[str]:
        lines = self.block(scope, replace(place, depth=place.depth + 1), self.random.randint(1, 4))
        return [f"  {line}" for line in lines]

    def _control(self, scope: Scope, form: str) -> str:
        return (scope.uniform_part() if self.random.random() < 0.3 else scope).fill(form, 1)

    def _target(self, scope: Scope, kinds: str) -> tuple[str, str]:
        variable = self.random.choice([v for v in scope.variables if v.writable and v.kind in kinds])
        return scope.fill(variable.text, 0), variable.kind

    def _assignment(self, scope: Scope, _: Place) -> list[str]:
        target, kind = self._target(scope, scope.kinds("IBFV"))
        forms = {"I": (" = I", " += I", " ^= I", " += 1", " *= I | 1"), "B": (" = B",),
                 "F": (" = F",), "V": (" = V", " += V", ".y = I", ".zx = V.xy", "[I & 3] += I"),
                 "Q": (" = Q", " += Q", " ^= Q"), "S": (" = S", " -= S"), "C": (" = C", " += C"),
                 "H": (" = H",), "D": (" = D",)}
        source = scope.uniform_part() if self.random.random() < 0.15 else scope
        return [f"{target}{source.fill(self.random.choice(forms[kind]), 2)};"]

    def _call(self, scope: Scope, _: Place) -> list[str]:
        result, shared = self._target(scope, "I")[0], self._target(scope, "I")[0]
        function, name = self.random.choice(self.functions), self.name("r")
        return [f"int {name} = {function}({scope.fill('I, F', 1)}, {shared});",
                f"{result} ^= {name};"]

    def _effect(self, scope: Scope, place: Place) -> list[str]:
        return [scope.fill(self.random.choice(place.effects), 1)]

    def _jump(self, scope: Scope, place: Place) -> list[str]:
        jumps = ["break;"] * 3 * place.can_break + ["continue;"] * 3 * (place.loops > 0)
        jump = self.random.choice(jumps + [scope.fill(form, 1) for form in place.leave])
        condition = self._control(scope, "B" if jump in jumps else "(I & 7) == 3")
        before = self._assignment(scope, place) * self.random.randint(0, 1)
        return [f"if ({condition}) {{ {' '.join([*before, jump])} }}"]

    def _branch(self, scope: Scope, place: Place) -> list[str]:
        lines = [f"if ({self._control(scope, 'B')}) {{", *self._nested(scope, place)]
        if self.random.random() < 0.5:
            lines += ["} else {", *self._nested(scope, place)]
            if place.can_break and self.random.random() < 0.2:
                lines.append("  break;")
        return [*lines, "}"]

    def _switch(self, scope: Scope, place: Place) -> list[str]:
        labels = [f"case {n}:" for n in range(4)] + ["default:"]
        lines = [f"switch ({self._control(scope, 'I & 3')}) {{"]
        for label in self.random.sample(labels, self.random.randint(1, 4)):
            ending = "} break;" if self.random.random() < 0.7 else "}"
            lines += [f"{label} {{", *self._nested(scope, replace(place, can_break=True)), ending]
        return [*lines, "}"]

    def _loop(self, scope: Scope, place: Place) -> list[str]:
        i, limit = self.name("i"), self.name("n")
        is_fixed = self.random.random() < 0.3
        trips = str(self.random.randint(1, 5)) if is_fixed else self._control(scope, "(I & 3) + 1")
        inner = scope.with_variables(Variable(i, "I", writable=False, uniform=True))
        body = self._nested(inner, replace(place, loops=place.loops + 1, can_break=True))
        opening, closing = self.random.choice((
            (f"for (int {i} = 0; {i} < {limit}; ++{i}) {{", "}"),
            (f"for (int {i} = {limit}; {i} > 0; {i} -= 1) {{", "}"),
            (f"int {i} = 0; while ({i}++ < {limit}) {{", "}"),
            (f"int {i} = 0; do {{", f"}} while (++{i} < {limit});"),
            (f"int {i} = 0; while (true) {{ if (++{i} > {limit}) break;", "}")))
        return [f"int {limit} = {trips};", opening, *body, closing]
