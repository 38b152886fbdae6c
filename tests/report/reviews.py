"""Small invented reviews, and a reader for the diagram."""

import re
from xml.etree import ElementTree

from highlit import Project

TEXT = "Tea was given to {} volunteers, and their sleep was measured."


def rows(numbers, prefix="r"):
    """The same number is the same work, in whichever file."""
    return [
        {
            "id": f"{prefix}{n}",
            "title": f"Tea and sleep in cohort {n}",
            "text": TEXT.format(n),
            "authors": "Okafor, B.",
            "doi": f"10.1000/{n}",
            "year": "2020",
            "journal": "Invented Sleep",
        }
        for n in numbers
    ]


def review(folder, **settings):
    """Ten works from two sources that share three of them."""
    folder.mkdir(exist_ok=True)
    project = Project.create(folder / "review.highlit", task="screen", **settings)
    project.add(rows(range(8)), name="Medline")
    project.add(rows(range(5, 10), "e"), name="Embase")
    return project


def words(svg):
    """All that the picture says, with single spaces."""
    lines = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(" ".join("".join(line.itertext()) for line in lines).split())


def shown(svg, name):
    """The count that the picture gives after a name, or 0 if it has no such line."""
    found = re.search(re.escape(name) + r"[*†‡]? \(n = ([\d,]+)\)", words(svg))
    return int(found[1].replace(",", "")) if found else 0
