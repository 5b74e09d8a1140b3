"""A network of automata without clocks, as the XML that UPPAAL opens."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_PROLOGUE = (
    '<?xml version="1.0" encoding="utf-8"?>\n'
    "<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' "
    "'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>\n"
)
_LINE = 17  # pixels between two labels

Place = tuple[int, int]  # in UPPAAL's editor, where y grows downwards


class Edge(NamedTuple):
    source: str
    target: str
    at: Place  # of its first label
    select: str = ""
    guard: str = ""
    synchronisation: str = ""
    assignment: str = ""
    bend: Place | None = None


class Automaton(NamedTuple):
    name: str
    locations: dict[str, Place]  # the first is the initial one
    edges: Sequence[Edge]


def document(declarations: str, automata: Sequence[Automaton], query: str, comment: str) -> bytes:
    root = Element("nta")
    SubElement(root, "declaration").text = declarations
    root.extend(map(_template, automata))
    SubElement(root, "system").text = f"system {', '.join(a.name for a in automata)};"
    question = SubElement(SubElement(root, "queries"), "query")
    SubElement(question, "formula").text = query
    SubElement(question, "comment").text = comment
    indent(root)
    return f"{_PROLOGUE}{tostring(root, 'unicode')}\n".encode()


def _template(automaton: Automaton) -> Element:
    template = Element("template")
    SubElement(template, "name").text = automaton.name
    for name, (x, y) in automaton.locations.items():
        location = SubElement(template, "location", {"id": name, **_at(x, y)})
        SubElement(location, "name", _at(x - 10, y - 2 * _LINE)).text = name
    SubElement(template, "init", ref=next(iter(automaton.locations)))
    template.extend(map(_transition, automaton.edges))
    return template


def _transition(edge: Edge) -> Element:
    transition = Element("transition")
    SubElement(transition, "source", ref=edge.source)
    SubElement(transition, "target", ref=edge.target)
    x, y = edge.at
    for kind in ("select", "synchronisation", "assignment", "guard"):  # the long one comes last
        if text := getattr(edge, kind):
            SubElement(transition, "label", {"kind": kind, **_at(x, y)}).text = text
            y += _LINE
    if edge.bend:
        SubElement(transition, "nail", _at(*edge.bend))
    return transition


def _at(x: int, y: int) -> dict[str, str]:
    return {"x": str(x), "y": str(y)}
