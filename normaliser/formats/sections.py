"""From the labels and headings that files use to our `SECTIONS`."""

import re

from normaliser.documents import SECTIONS

_LABELS = {section: section for section in SECTIONS} | {
    "t": "title",
    "front": "title",
    "a": "abstract",
    "keyword": "abstract",
    "intro": "introduction",
    "case": "results",
    "discuss": "discussion",
    "concl": "discussion",
    "fig": "figure",
    "fig_caption": "figure",
    "fig_title_caption": "figure",
    "table_caption": "table",
    "table_title_caption": "table",
    "table_footnote": "table",
    "ref": "references",
    "abbr": "back",
    "ack_fund": "back",
    "appendix": "back",
    "auth_cont": "back",
    "comp_int": "back",
    "review_info": "back",
    "suppl": "back",
}

# The first that matches wins, so "Results and discussion" is results. Most are anchored, because a heading such as
# "A method to map enhancers" states a result.
_HEADINGS = tuple(
    (re.compile(pattern), section)
    for pattern, section in (
        (r"abstract$", "abstract"),
        (r"(figure (legends|captions)|legends to figures)$", "figure"),
        (r"tables$", "table"),
        (r"(results?|findings|cases|case (report|presentation|description)s?)\b", "results"),
        (r"(intro|introduction|background)\b", "introduction"),
        (r"(general )?(discussion|conclusions?|concluding|summary|perspectives?|outlook)\b", "discussion"),
        (r"(methods?|methodology|materials?|subjects|experimental( procedures?| section| design)?)$", "methods"),
        (r"(methods?|materials?|patients|subjects) (and|summary|details)\b|materials? methods?", "methods"),
        (r"((\w+ ){1,3}and|star|online|supplementa\w+|experimental) methods?$", "methods"),
        (r"(references?|refs|bibliography|literature cited)( and notes)?$", "references"),
        (r"(acknowledge?ments?|funding|supplementary|supporting information|additional (files|information))\b", "back"),
        (
            r"(authors? (s )?contributions?|competing interests?|conflicts? of interests?|(list of )?abbreviations)\b",
            "back",
        ),
    )
)


def section_of_label(label: str) -> str | None:
    return _LABELS.get(label.strip().lower())


def section_of_heading(heading: str) -> str | None:
    words = " ".join(re.findall(r"[a-z]+", heading.lower().replace("&", " and ")))
    words = re.sub(r"^[ivx]+ ", "", words)
    return next((section for pattern, section in _HEADINGS if pattern.match(words)), None)
