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


def published_rows(page, name):
    section = re.search(rf"(?s)\n### {name}\n(.*?)(\n### |<!-- end of results)", page)
    lines = section[1].splitlines() if section else []
    return {line.split(" | ")[0][2:]: line for line in lines if line.startswith("| ")}


def medians(line):
    """Returns a row's median ratio for each column that has one."""
    cells = dict(zip(COLUMNS, line.split("|")[4::2]))
    return {column: float(cell.split()[0].strip("*")) for column, cell in cells.items() if cell.strip()}


def table(name, page, points):
    """Returns a suite's table, and adds its targeted cases to the chart's points."""
    declared, saved = suite.load(name).cases, results.load(name)
    rows = published_rows(page, name)
    rows |= {case.name: row(case, saved[case.name]) for case in declared if case.name in saved}
    cases = [case for case in declared if case.name in rows]
    lines = [f"### {name}", ""]
    if len(cases) < len(declared):
        lines += [f"Measured: {len(cases)} of the {len(declared)} cases.", ""]
    lines += [
        "| case | target | fastest peer | 2 ranks | first call, peak | 2 threads | first call, peak |",
        "|---|---|---|---|---|---|---|",
        *(rows[case.name] for case in cases),
    ]
    for case in cases:
        if case.at_most is not None:
            for column, median in medians(rows[case.name]).items():
                label = case.group or f"{name}: {case.name}"
                points.setdefault(label, {}).setdefault(column, []).append(median)
    for group in dict.fromkeys(case.group for case in cases if case.group):
        means = (f"{statistics.geometric_mean(v):.2f} at {c}" for c, v in points[group].items())
        lines += ["", f"Geometric mean of {group}: {', '.join(means)}."]
    return "\n".join(lines)


def chart(points):
    left, octave, step, top = 250, 56, 16, 56
    height = top + step * len(points) + 10

    def x(ratio):
        return round(left + octave * (5 + max(-5, min(3, math.log2(ratio)))), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{x(8) + 30}" height="{height}"'
        ' font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="18">Tartan\'s time over the fastest peer\'s: left of 1 is faster</text>',
    ]
    for at, (column, colour) in enumerate(COLOURS.items()):
        parts.append(f'<text x="{x(1) + 80 * at}" y="18" fill="{colour}">● {column}</text>')
    for power in range(-5, 4):
        at, label = x(2**power), 2**power if power >= 0 else f"1/{2**-power}"
        stroke = "#ddd" if power else "black"
        parts.append(f'<path d="M{at} {top - 10}V{height}" stroke="{stroke}"/>')
        parts.append(f'<text x="{at}" y="{top - 16}" text-anchor="middle">{label}</text>')
    for line, (label, columns) in enumerate(points.items()):
        y = top + step * line
        parts.append(f'<text x="{left - 10}" y="{y + 4}" text-anchor="end">{escape(label)}</text>')
        for column, ratios in columns.items():
            at = x(statistics.geometric_mean(ratios))
            parts.append(f'<circle cx="{at}" cy="{y}" r="4" fill="{COLOURS[column]}"/>')
    return "\n".join([*parts, "</svg>\n"])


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
