"""Put the measured times into the manual: its tables lie between comments that name them."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from chemlib.plots import use_style

from .data import LARGE
from .harness import split_interface

PAGE = Path(__file__).parents[2] / "book" / "reference" / "speed.md"
PACKAGES = ["numpy", "scipy", "pandas", "scikit-learn", "ikpls", "lightgbm"]
SUMMARY = (
    "Counting each job once at each size, by its worst interface, {} have a Python peer. "
    "chemlib is at least 10× as fast as the fastest peer on {}, from 2× to 10× on {}, "
    "from 1× to 2× on {}, and slower on {}."
)
SUBJECTS = {
    "pls": "Cross-validating PLS",
    "models": "Base models",
    "preprocessing": "Preprocessing and pipelines",
    "resampling": "Splitting, bootstrap, nested loops",
    "validation": "Validation and metrics",
    "trees": "Trees and forests",
    "boosting": "Boosting",
    "selection": "Lasso and selectors",
    "genetic": "Genetic algorithm",
    "io": "Reading files",
}


def write(times):
    races = pd.DataFrame([_race(title, t) for title, t in times.items() if isinstance(t, dict)])
    worst = races.groupby(["subject", "job", "data"], sort=False)["ratio"].min().dropna()
    parts = {
        "machine": f"{_processor()}; Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in PACKAGES)
        + ".",
        "summary": SUMMARY.format(len(worst), *np.histogram(worst, [0, 1, 2, 10, np.inf])[0][::-1]),
        "jobs": "\n\n".join(
            f"### {heading}\n\n{_race_table(races[races['subject'] == subject])}"
            for subject, heading in SUBJECTS.items()
        ),
        "R": _beside_r(races),
        "memory": _table(
            ["Job", "Time", "Peak memory"],
            [(k, _time(t), f"{mb:.0f} MB") for k, (t, mb) in _of("memory", times)],
        ),
        "cores": _table(
            ["Job", "`n_jobs=1`", "`n_jobs=2`"],
            [(k, *map(_time, t)) for k, t in _of("cores", times)],
        ),
        "import": _table(
            ["Import", "Time"], [(f"`{k}`", _time(*t)) for k, t in _of("import", times)]
        ),
    }
    text = PAGE.read_text(encoding="utf-8")
    for name, content in parts.items():
        start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
        text = f"{text.partition(start)[0]}{start}\n\n{content}\n\n{end}{text.partition(end)[2]}"
    PAGE.write_text(text, encoding="utf-8")
    _chart(worst, PAGE.with_suffix(".png"))
    every = races.assign(times=[list(t.items()) for t in races["times"]]).explode("times")
    every[["library", "seconds"]] = every["times"].tolist()
    columns = ["job", "data", "interface", "library", "seconds"]
    every[columns].to_csv(PAGE.with_suffix(".csv"), index=False, float_format="%.3g")


def _race(title, times):
    subject, name, data = re.fullmatch(r"(\w+): (.*); (.*)", title).groups()
    job, interface = split_interface(name)
    in_python = {k: t for k, t in times.items() if k != "chemlib" and not k.startswith("R ")}
    peer = min(in_python, key=in_python.get, default="")
    row = {"subject": subject, "job": job, "data": data, "interface": interface, "times": times}
    # A package's several routes, such as "ikpls 1" and "ikpls fast 2", go under its one name.
    named = {"peer": re.sub(r"( fast)? \d$", "", peer), "seconds": times["chemlib"]}
    return row | named | {"ratio": in_python.get(peer, np.nan) / times["chemlib"]}


def _race_table(races):
    """A row for each job and small data set. The large sizes go in the first row of their job."""
    rows = []
    for job, runs in races.groupby("job", sort=False):
        for k, small in enumerate([d for d in runs["data"].unique() if d not in LARGE] or [""]):
            cells = [runs[runs["data"] == d] for d in [small, *([""] * 3 if k else LARGE)]]
            peers = " or ".join(sorted(set(pd.concat(cells)["peer"]) - {""}))
            details = "; ".join(filter(None, [small, f"beside {peers}" if peers else "no peer"]))
            rows.append([f"{job}<br><small>{details}</small>", *map(_cell, cells)])
    return _table(["Job", "Data named", *(size.replace(" ", "&nbsp;") for size in LARGE)], rows)


def _cell(runs):
    """The slowest interface's time, and the range of the ratios over the interfaces."""
    if runs.empty:
        return ""
    ratios = runs["ratio"].dropna()
    ends = dict.fromkeys(map(_ratio, [ratios.min(), ratios.max()] if len(ratios) else []))
    span = "–".join(ends) + "×" if ends else ""
    span = f"**{span}**" if ratios.min() < 1 else span
    return f"{span}<br><small>{_time(runs['seconds'].max())}</small>".removeprefix("<br>")


def _beside_r(races):
    rows = pd.DataFrame(
        (race.job, name[2:], seconds / race.seconds)
        for race in races.itertuples()
        for name, seconds in race.times.items()
        if name.startswith("R ")
    )
    groups = rows.groupby([0, 1], sort=False)[2] if len(rows) else []
    spans = [
        (*key, f"{_ratio(ratios.min())}×", f"{_ratio(ratios.max())}×") for key, ratios in groups
    ]
    return _table(["Job", "R package", "At least", "At most"], spans)


def _of(kind, times):
    return [(title.partition(": ")[2], t) for title, t in times.items() if title.startswith(kind)]


def _table(headings, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def _time(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def _ratio(ratio):
    return f"{ratio:.{2 if ratio < 1 else 1 if ratio < 10 else 0}f}"


def _processor():
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return named[1] if named else platform.processor()


def _chart(worst, path):
    use_style()
    figure, ax = plt.subplots(figsize=(7, 4.6))
    for row, subject in enumerate(SUBJECTS):
        ratios = worst[subject].to_numpy()
        heights = row + np.random.default_rng(0).uniform(-0.25, 0.25, len(ratios))
        ax.scatter(ratios, heights, 16, np.where(ratios < 1, "C1", "C0"), alpha=0.75, linewidths=0)
    ax.axvline(1, color="0.3", linewidth=1)
    ax.set_yticks(range(len(SUBJECTS)), SUBJECTS.values())
    ax.set(xscale="log", xlabel="Time of the fastest Python peer ÷ time of chemlib")
    ax.xaxis.set_major_formatter("{x:g}×")
    ax.invert_yaxis()
    figure.savefig(path)
