"""A reader and an explorer for the part of UPPAAL that has no clocks, from its language reference.

It refuses what the reference does not allow, and any value outside a declared range or 32 bits.
"""

import operator
import re
from itertools import product
from xml.etree import ElementTree

# The content of each element, after UPPAAL's flat-1_2.dtd, and the attributes that it may have.
ELEMENTS = {
    "nta": ("(imports )?(declaration )?(template )+(instantiation )?system (queries )?", ""),
    "template": ("name (parameter )?(declaration )?(location )*(init )?(transition )*", ""),
    "location": ("(name )?(label )*(urgent )?(committed )?", "id x y color"),
    "transition": ("source target (label )*(nail )*", "id x y color"),
    "queries": ("(query )*", ""),
    "query": ("formula comment ", ""),
    "label": ("", "kind x y"),
    **dict.fromkeys(("init", "source", "target"), ("", "ref")),
    **dict.fromkeys(("name", "nail"), ("", "x y")),
    **dict.fromkeys(("declaration", "system", "formula", "comment"), ("", "")),
}
# Each binary operator's precedence. `not` comes between `and` and `?:`.
BINARY = {
    "or": (1, lambda a, b: bool(a or b)),
    "and": (2, lambda a, b: bool(a and b)),
    "==": (5, operator.eq),
    "<": (6, operator.lt),
    "<=": (6, operator.le),
    "+": (7, operator.add),
    "-": (7, operator.sub),
    "*": (8, operator.mul),
}
NOT, CHOICE, UNARY = 3, 4, 9
RANGE = r"int\[(-?\d+),(-?\d+)\]"


def compiled(text):
    """A function from the variables' values to the expression's."""
    tokens = re.findall(r"\w+|<=|==|--|\+\+|\S", text)[::-1]
    function = expression(tokens, 0)
    assert not tokens, f"{tokens[::-1]} is left of {text}"
    return function


def expression(tokens, least):
    left = operand(tokens)
    while tokens:
        if tokens[-1] == "?" and least <= CHOICE:
            tokens.pop()
            left = choice(left, closed_by(tokens, ":"), expression(tokens, CHOICE))
        elif tokens[-1] in BINARY and BINARY[tokens[-1]][0] >= least:
            precedence, apply = BINARY[tokens.pop()]
            left = applied(apply, left, expression(tokens, precedence + 1))
        else:
            break
    return left


def operand(tokens):
    token = tokens.pop()
    if token == "(":
        return closed_by(tokens, ")")
    if token == "not":
        return applied(operator.not_, expression(tokens, NOT))
    if token == "-":
        return applied(operator.neg, expression(tokens, UNARY))
    if token.isdigit() or token in ("true", "false"):
        return applied(lambda: int(token) if token.isdigit() else token == "true")
    assert token.isidentifier(), token
    value = operator.itemgetter(token)
    while tokens and tokens[-1] == "[":
        tokens.pop()
        value = entry(value, closed_by(tokens, "]"))
    return value


def closed_by(tokens, end):
    inner = expression(tokens, 0)
    assert tokens.pop() == end
    return inner


def applied(function, *operands):
    def value(variables):
        result = function(*[part(variables) for part in operands])
        assert -(2**31) <= result < 2**31
        return result

    return value


def choice(condition, then, otherwise):
    return lambda variables: (then if condition(variables) else otherwise)(variables)


def entry(array, index):
    return lambda variables: array(variables)[index(variables)]


class Network:
    def __init__(self, content):
        root = ElementTree.fromstring(content)
        for element in root.iter():
            children, attributes = ELEMENTS[element.tag]
            assert re.fullmatch(children, "".join(f"{child.tag} " for child in element))
            assert set(element.attrib) <= set(attributes.split())
        self.constants, self.ranges, self.first, self.channels = {}, {}, {}, []
        *statements, rest = re.sub(r"//.*", "", root.findtext("declaration")).split(";")
        assert not rest.strip()
        for statement in statements:
            self.declare(statement.strip())
        templates = root.findall("template")
        names = ", ".join(template.findtext("name") for template in templates)
        assert root.findtext("system") == f"system {names};"
        identities = [location.get("id") for location in root.iter("location")]
        assert len(set(identities)) == len(identities)
        assert {e.get("ref") for e in root.iter() if e.get("ref")} <= set(identities)
        self.start = tuple(template.find("init").get("ref") for template in templates)
        self.edges = [[Edge(edge, self) for edge in t.findall("transition")] for t in templates]
        self.goal = compiled(root.findtext("queries/query/formula").removeprefix("E<> "))

    def declare(self, statement):
        if found := re.fullmatch(RANGE + r" (\w+) = (-?\d+)", statement):
            low, high, name, value = found.groups()
            assert -32768 <= int(low) <= int(value) <= int(high) <= 32767
            self.ranges[name], self.first[name] = range(int(low), int(high) + 1), int(value)
        elif found := re.fullmatch(r"const int (\w+)\[(\d+)\]\[4\] = \{(.*)\}", statement, re.S):
            rows = [list(map(int, row.split(","))) for row in re.findall(r"\{(.*?)\}", found[3])]
            assert [len(row) for row in rows] == [4] * int(found[2])
            assert all(abs(value) <= 32767 for row in rows for value in row)
            self.constants[found[1]] = {n: dict(enumerate(row)) for n, row in enumerate(rows)}
        else:
            self.channels += re.fullmatch(r"chan (.*)", statement)[1].split(", ")

    def successors(self, locations, variables):
        """The channel that is used, the new locations and the new values, for each transition."""
        enabled = [
            (process, edge, selected)
            for process, edges in enumerate(self.edges)
            for edge in edges
            if edge.source == locations[process]
            for selected in edge.selections
            if edge.guard(self.constants | variables | selected)
        ]
        steps = [[one] for one in enabled if not one[1].channel]
        for sender, receiver in product(enabled, repeat=2):
            if sender[1].direction + receiver[1].direction == "!?" and sender[0] != receiver[0]:
                steps += [[sender, receiver]] if sender[1].channel == receiver[1].channel else []
        for step in steps:
            places, values = list(locations), dict(variables)
            for process, edge, selected in step:
                places[process] = edge.target
                for name, value in edge.assignments:
                    values[name] = value(self.constants | values | selected)
                    assert values[name] in self.ranges[name]
            yield step[0][1].channel, tuple(places), values

    def explore(self):
        """Each reachable state by breadth-first search, and the count of `ok` on the way there."""
        queue, seen = [(self.start, self.first, 0)], set()
        for locations, variables, moves in queue:
            yield locations, variables, moves
            for channel, places, values in self.successors(locations, variables):
                if (key := (places, *values.values())) not in seen:
                    seen.add(key)
                    queue.append((places, values, moves + (channel == "ok")))

    def moves_of_shortest_trace(self):
        return next((moves for _, values, moves in self.explore() if self.goal(values)), None)


class Edge:
    def __init__(self, element, network):
        self.source, self.target = (element.find(end).get("ref") for end in ("source", "target"))
        labels = {label.get("kind"): label.text for label in element.findall("label")}
        self.guard, self.selections = compiled(labels.pop("guard", "true")), [{}]
        if text := labels.pop("select", ""):
            name, low, high = re.fullmatch(r"(\w+) : " + RANGE, text).groups()
            self.selections = [{name: value} for value in range(int(low), int(high) + 1)]
        text = labels.pop("synchronisation", "")
        self.channel, self.direction = text[:-1], text[-1:]
        assert not text or (self.channel in network.channels and self.direction in "!?")
        pairs = [text.split(" = ") for text in labels.pop("assignment", "").split(", ") if text]
        self.assignments = [(name, compiled(value)) for name, value in pairs]
        assert not labels
