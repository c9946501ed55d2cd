"""Fills in api.md when the site is built, with an entry for each public name."""

import importlib
import re

import griffe

PACKAGES = ("arena", "proofs_check", "learners", "adversaries")


def on_page_markdown(markdown: str, page, **_) -> str:
    if page.file.src_uri != "api.md":
        return markdown.replace("\\ln ", "\\,\\ln\\,")  # MathML puts no space around a function's name
    for package in map(importlib.import_module, PACKAGES):
        markdown += f"\n## {package.__name__}\n"
        for name in package.__all__:
            value = getattr(package, name)
            options = f"heading_level: 3, inherited_members: {str(name == 'Rules').lower()}"
            markdown += f"\n::: {value.__module__}.{name}\n    options: {{{options}}}\n"
    return markdown


class Examples(griffe.Extension):
    """Shows a docstring's examples as code. Markdown would take their >>> for quotations."""

    def on_instance(self, *, obj: griffe.Object, **_) -> None:
        if obj.docstring:
            obj.docstring.value = re.sub(r"^>>> .*(?:\n.+)*", r"```pycon\n\g<0>\n```", obj.docstring.value, flags=re.M)
