"""Turns the figures of a case into rows of ratios."""

import math
import statistics


def is_tartan(side):
    return side.startswith("tartan")


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def summary(side, turns):
    seconds = statistics.median(turn.seconds for turn in turns)
    peak = max(turn.peak_bytes for turn in turns) / 2**20
    return f"{side} {duration(seconds)} (first {duration(turns[0].first_seconds)}, {peak:.0f} MiB)"


def ratios(side, turns_by_side):
    """Returns a side's time over the fastest peer's, for each round."""
    peers = [turns for name, turns in turns_by_side.items() if not is_tartan(name)]
    fastest = [min(turn.seconds for turn in same_round) for same_round in zip(*peers)]
    return [turn.seconds / best for turn, best in zip(turns_by_side[side], fastest)]


def agree(case, turns_by_side):
    checksums = [turn.checksum for turns in turns_by_side.values() for turn in turns]
    return all(math.isclose(checksums[0], other, rel_tol=case.rtol) for other in checksums)


def print_case(case, turns_by_side):
    """Prints a case, and returns the median ratio of each of Tartan's sides."""
    medians = {}
    print(case.name)
    for side, turns in turns_by_side.items():
        row = f"  {summary(side, turns):<64}"
        if is_tartan(side) and (by_round := ratios(side, turns_by_side)):
            medians[side] = statistics.median(by_round)
            row += f" ratio {medians[side]:.3g} ({min(by_round):.3g} to {max(by_round):.3g})"
            if case.at_most is not None:
                verdict = "met" if medians[side] <= case.at_most else "MISSED"
                row += f", target {case.at_most:.3g} {verdict}"
        print(row.rstrip(), flush=True)
    if not agree(case, turns_by_side):
        checksums = {side: turns[0].checksum for side, turns in turns_by_side.items()}
        print(f"  RESULTS DISAGREE: {checksums}")
    return medians
