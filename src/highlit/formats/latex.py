"""Text as BibTeX spells it. Databases leave %, & and $ bare, so only macros and braces mean anything."""

import re
from functools import cache, lru_cache
from typing import Any

_ESCAPES = {char: f"\\{char}" for char in "%&#_$"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
_UNESCAPES = {macro.removesuffix("{}"): char for char, macro in _ESCAPES.items()} | {r"\{": "{", r"\}": "}"}
_UNESCAPES |= {r"\textless": "<", r"\textgreater": ">", r"\textbar": "|", r"\textunderscore": "_"}
_STYLES = (r"\em", r"\it", r"\bf", r"\rm", r"\sc", r"\-", r"\/")
_TRANSLATION = str.maketrans(_ESCAPES)
_LETTER = r"(?:\\[ij](?![a-zA-Z])|[a-zA-Z])"
_TOKEN = re.compile(
    rf"""\\(?:['`^"~=.]|[cuvHkrdb](?![a-zA-Z]))\ ?(?:\{{{_LETTER}\}}|{_LETTER})  # an accent and its letter
    | (?P<word>\\[a-zA-Z]+)(?:(?P<argument>(?=\{{[^}}]))|\ )?
    | \\.
    | [{{}}]
    | \$(?P<formula>(?=[^$\s]{{0,80}}[\\^_])[^$\s]{{0,80}}[^$\s\\])\$""",
    re.VERBOSE,
)


def to_latex(text: str) -> str:
    return text.translate(_TRANSLATION)


def from_latex(text: str) -> str:
    return _TOKEN.sub(_plain, text)


def _plain(token: re.Match[str]) -> str:
    if token["formula"]:
        return from_latex(token["formula"])
    if token[0] in "{}":
        return ""
    # An unknown macro with an argument is a style, such as \emph; without one it may be a file's path.
    macro = token["word"] or token[0]
    is_style = token["argument"] is not None or macro in _STYLES
    return _UNESCAPES.get(macro) or _symbol(macro) or ("" if is_style else token[0])


@lru_cache(maxsize=4096)
def _symbol(macro: str) -> str:
    name = macro[1:]
    if name.isalpha():
        text = getattr(_converter().latex_context.get_macro_spec(name), "simplify_repl", None)
        return text if isinstance(text, str) and "%" not in text else ""
    return str(_converter().latex_to_text(macro)) if len(macro) > 2 else " " if name in " ,;\\" else ""


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
