"""What an audit found, as objects, as text and as a page."""

from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd

CHAPTERS = {
    2: "Calibration with PCR and PLS",
    8: "Selection is not assessment",
    9: "Leakage and chance correlation",
    10: "Replicates, batches and producers",
    21: "Shrinkage",
}
MEANINGS = {
    "apparent": "on the training samples, so it tends to flatter",
    "tuned": "what the model's own search reported, so it tends to flatter",
    "nested": "on held-out samples: the one to quote, once the warnings are answered",
    "baseline": "of a guess that ignores X",
}
UNSEEN = (
    "Anything done to the data before this call: variables selected, preprocessing learnt or "
    "outliers removed using all the samples (chapter 9).",
    "Other models, settings and splits that were tried and dropped (chapter 8).",
    "Replicates that are no closer than other samples, and batches or producers that are neither "
    "given as groups nor visible in the order of the rows (chapter 10).",
    "Whether future samples will be like these, and errors in the reference method (chapter 12).",
)
STYLE = """
.chemlib-audit { max-width: 46rem; line-height: 1.45; overflow-wrap: anywhere; }
.chemlib-audit p { margin: .35em 0; }
.chemlib-audit .title { font-size: 1.25em; font-weight: bold; }
.chemlib-audit .heading { font-weight: bold; margin-top: 1em; }
.chemlib-audit .small { font-size: .87em; opacity: .85; }
.chemlib-audit .bars { display: grid; grid-template-columns: max-content max-content 1fr;
  gap: 0 .8em; align-items: center; margin-bottom: .8em; }
.chemlib-audit .bars .small { grid-column: 1 / -1; margin-bottom: .4em; }
.chemlib-audit .bar { height: .9em; background: #999; print-color-adjust: exact; }
.chemlib-audit .bar.nested { background: #0072b2; }
.chemlib-audit .finding { border-left: .3em solid #999; padding: .05em .8em; margin: .7em 0; }
.chemlib-audit .finding.passed { border-color: #009e73; }
.chemlib-audit .finding.warning { border-color: #d55e00; background: #d55e0018; }
"""
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Model audit</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"></head>
<body style="font-family: system-ui, sans-serif; margin: auto; max-width: 46rem; padding: 1rem">
{}
<p>Made by chemlib. The chapters are those of the book <i>Models You Can Trust</i>.</p>
</body></html>
"""


@dataclass(frozen=True)
class Finding:
    """The outcome of one check.

    Attributes
    ----------
    check : str
    status : {"passed", "warning", "note"}
    sentence : str
    evidence : dict
        The figures, samples or columns behind the sentence.
    chapter : int
        Where the book explains it.
    """

    check: str
    status: str
    sentence: str
    evidence: dict[str, Any]
    chapter: int


@dataclass(frozen=True, repr=False, eq=False)
class Audit:
    """What `audit` found. ``report["duplicates"]`` is the `Finding` of one check.

    Attributes
    ----------
    errors : pandas.Series
        `apparent` (on the training samples), `tuned` (what the model's own search reported, if it
        has one), `nested` (the one to quote) and `baseline` (predicting the mean, or the commonest
        class).
    findings : tuple of Finding
    warnings : list of Finding
    unseen : tuple of str
        What no audit can check.
    """

    model: str
    data: str
    metric: str
    errors: pd.Series
    findings: tuple[Finding, ...]
    unseen: tuple[str, ...] = UNSEEN

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status == "warning"]

    def __getitem__(self, check: str) -> Finding:
        return {finding.check: finding for finding in self.findings}[check]

    def to_frame(self) -> pd.DataFrame:
        """The findings, one to a row."""
        return pd.DataFrame(self.findings).set_index("check")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report as one HTML file that needs nothing else."""
        Path(path).write_text(PAGE.format(self._repr_html_()), encoding="utf-8")

    def __repr__(self) -> str:
        errors = ", ".join(f"{name} {error:.3g}" for name, error in self.errors.items())
        lines = [f"{f.status}: {f.sentence} (Chapter {f.chapter}.)" for f in self._worst_first()]
        lines = [
            self._verdict(),
            f"{self.metric}: {errors}",
            *lines,
            f"Not checked: {' '.join(self.unseen)}",
        ]
        return "\n".join(fill(line, 96, subsequent_indent="    ") for line in lines)

    def _repr_html_(self) -> str:
        longest = self.errors.max() or 1
        bars = "".join(
            f"<span>{name}</span><span>{error:.3g}</span>"
            f'<span class="bar {name}" style="width: {error / longest:.1%}"></span>'
            f'<span class="small">{MEANINGS[name]}</span>'
            for name, error in self.errors.items()
        )
        unseen = "".join(f"<li>{escape(line)}</li>" for line in self.unseen)
        # The classes named "ignore" stop a notebook from reading dollar signs in labels as maths.
        return (
            f'<div class="chemlib-audit tex2jax_ignore mathjax_ignore"><style>{STYLE}</style>'
            f'<p class="title">{self._verdict()}</p>'
            f'<p>{escape(self.data)}</p><p class="small">{escape(self.model)}</p>'
            f'<p class="heading">{escape(self.metric)}</p><div class="bars">{bars}</div>'
            f"{''.join(map(_as_html, self._worst_first()))}"
            f'<p class="heading">What this audit cannot see</p><ul>{unseen}</ul></div>'
        )

    def _verdict(self) -> str:
        count = len(self.warnings)
        return f"Audit: {count or 'no'} warning{'' if count == 1 else 's'}"

    def _worst_first(self) -> list[Finding]:
        return sorted(self.findings, key=lambda finding: finding.status != "warning")


def in_words(value: Any) -> str:
    """A figure to three digits, or the first few of a list."""
    if isinstance(value, list):
        rest = f" and {len(value) - 6} more" if len(value) > 6 else ""
        return ", ".join(map(_label, value[:6])) + rest if value else "none"
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _label(item: Any) -> str:
    return f"({in_words(list(item))})" if isinstance(item, tuple) else str(item)


def _as_html(finding: Finding) -> str:
    facts = "; ".join(f"{name}: {in_words(value)}" for name, value in finding.evidence.items())
    evidence = f"{facts[0].upper()}{facts[1:]}. " if facts else ""
    return (
        f'<div class="finding {finding.status}">'
        f"<p><b>{finding.status.capitalize()}: {finding.check}.</b> {escape(finding.sentence)}</p>"
        f'<p class="small">{escape(evidence)}See chapter {finding.chapter}, '
        f"{CHAPTERS[finding.chapter]}.</p></div>"
    )
