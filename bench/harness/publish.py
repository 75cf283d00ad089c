"""Writes the latest results into docs/performance.md and docs/operations.md, and draws their chart.

A case with no result in bench/target keeps the row that the page has.
"""

import math
import re
import statistics
from html import escape

from harness import report, results, suite

PAGE = suite.ROOT / "docs" / "performance.md"
OPERATIONS_PAGE = suite.ROOT / "docs" / "operations.md"
WHOLE_PROGRAMS = ("short", "programs", "compiled", "gradients", "dmrg", "solvers", "spark")
CHART = suite.ROOT / "docs" / "performance.svg"
COLUMNS = {
    "2 ranks": (suite.RANKS, "tartan-mpirun", "tartan-spark"),
    "2 threads": (suite.THREADS, "tartan-process", "tartan-first-call"),
}
COLOURS = {"2 ranks": "#d55e00", "2 threads": "#0072b2"}


def figures(turns):
    seconds = statistics.median(turn.seconds for turn in turns)
    return seconds, turns[0].first_seconds, max(turn.peak_bytes for turn in turns) / 2**20


def ratio_cell(case, ratios):
    median = statistics.median(ratios)
    text = f"{median:.2f}" if median >= 0.1 else f"{median:.3f}"
    if case.at_most is not None and median > case.at_most:
        text = f"**{text}**"
    return text + (f" ({min(ratios):.2f}–{max(ratios):.2f})" if len(ratios) > 1 else "")


def row(case, turns):
    peers = {side: figures(turns[side]) for side in turns if not report.is_tartan(side)}
    peer = min(peers, key=peers.get, default=None)
    cells = [case.name, f"{case.at_most:g}" if case.at_most else ""]
    cells.append(f"{peer} {report.duration(peers[peer][0])}, {peers[peer][2]:.0f} MiB" if peer else "none")
    for sides in COLUMNS.values():
        side = next((side for side in sides if side in turns), None)
        if side is None:
            cells += ["", ""]
            continue
        seconds, first, peak = figures(turns[side])
        cells.append(ratio_cell(case, report.ratios(side, turns)) if peer else report.duration(seconds))
        cells.append(f"{report.duration(first)}, {peak:.0f} MiB")
    return "| " + " | ".join(cells) + " |"


def fill(path, names, points):
    page = path.read_text(encoding="utf-8")
    tables = "\n\n".join(table(name, page, points) for name in names)
    marked = re.compile(r"(?s)(?<=<!-- results -->\n).*(?=<!-- end of results -->)")
    path.write_text(marked.sub(lambda _: f"\n{tables}\n\n", page), encoding="utf-8")


def publish():
    points = {}
    fill(PAGE, WHOLE_PROGRAMS, points)
    fill(OPERATIONS_PAGE, [name for name in suite.names() if name not in WHOLE_PROGRAMS], points)
    CHART.write_text(chart(points), encoding="utf-8")
