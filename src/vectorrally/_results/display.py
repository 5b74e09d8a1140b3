"""HTML for a notebook's output. Text stays text: it is neither markup nor, between $, a formula."""

from base64 import b64encode
from html import escape

_NO_MATHS = 'class="mathjax_ignore tex2jax_ignore"'


def block(*parts: str) -> str:
    """HTML made by the functions here, as one output."""
    return f"<div {_NO_MATHS}>{''.join(parts)}</div>"


def paragraph(*lines: str) -> str:
    return f"<p>{'<br>'.join(map(escape, lines))}</p>"


def image(svg: str, caption: str) -> str:
    """As an image, an SVG cannot restyle the page or clash with the ids of another."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<img src="{source}" alt="{escape(caption)}" style="max-width: 100%">'
