"""Run the benchmark, print each job's times, and with --write put them in the manual."""

import argparse
import json
import re
from functools import lru_cache
from pathlib import Path

from . import page, scale
from .harness import all_jobs, measure, profile, split_interface

# Kept between runs, so that one subject can be timed again without all the rest.
TIMES = Path(__file__).parents[2] / "_build" / "benchmark.json"


def titled_jobs():
    return {f"{subject}: {job.name}; {job.data}": job for subject, job in all_jobs()}


def everything():
    """A title and a call for each measurement."""
    slow_peers = lru_cache(1)(lambda name, data: {})  # a job's interfaces follow each other
    for title, job in titled_jobs().items():
        key = split_interface(job.name)[0], job.data
        yield title, lambda job=job, key=key: measure(job, slow_peers(*key))
    for name, job in scale.LARGE_JOBS.items():
        yield f"memory: {name}", lambda job=job: scale.seconds_and_peak(*job)
    for name, call in scale.LONG_JOBS.items():
        yield f"cores: {name}", lambda call=call: scale.one_and_two_cores(call)
    for module in "sklearn.base", "chemlib.models":
        yield f"import: {module}", lambda module=module: [scale.import_seconds(module)]


def in_words(result):
    if isinstance(result, list | tuple):
        return ", ".join(f"{number:.3g}" for number in result)
    ours = result["chemlib"]
    ratios = [f"{name} {time / ours:.1f}×" for name, time in result.items() if name != "chemlib"]
    return "; ".join([f"{1000 * ours:.2f} ms", *ratios])


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only the jobs that match")
    parser.add_argument("--write", action="store_true", help="rewrite book/reference/speed.md")
    parser.add_argument("--profile", action="store_true", help="show where chemlib's time goes")
    arguments = parser.parse_args()
    if arguments.profile:
        for title, job in titled_jobs().items():
            if re.search(arguments.pattern, title):
                print(title, profile(job), sep="\n", flush=True)
        return
    TIMES.parent.mkdir(exist_ok=True)
    times, calls = json.loads(TIMES.read_text()) if TIMES.exists() else {}, dict(everything())
    for title, call in calls.items():
        if re.search(arguments.pattern, title):
            times[title] = call()
            TIMES.write_text(json.dumps(times))
            print(f"{title}: {in_words(times[title])}", flush=True)
    if arguments.write:
        if missing := [title for title in calls if title not in times]:
            parser.error(f"{len(missing)} jobs have not been timed, such as {missing[0]!r}")
        page.write({title: times[title] for title in calls})


if __name__ == "__main__":
    main()
