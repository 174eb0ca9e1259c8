"""The assistant's Markdown, as HTML that can neither run nor fetch anything."""

from collections.abc import Sequence
from typing import Any

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

# No images: an address that a model chose could carry a child's details away without a tap.
PARSER = MarkdownIt("js-default", {"breaks": True}).disable("image")


def as_html(reply: str) -> SafeString:
    return mark_safe(PARSER.render(reply))


def _link(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    tokens[index].attrs |= {"rel": "noreferrer nofollow", "target": "_blank"}
    return renderer.renderToken(tokens, index, *rest)


def _without_alignment(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """Alignment is an inline style, which the content security policy refuses."""
    return f"<{tokens[index].tag}>"


PARSER.add_render_rule("link_open", _link)
PARSER.add_render_rule("th_open", _without_alignment)
PARSER.add_render_rule("td_open", _without_alignment)
# A reply's headings are not part of the page's outline.
PARSER.add_render_rule("heading_open", lambda *_: "<p><strong>")
PARSER.add_render_rule("heading_close", lambda *_: "</strong></p>")
