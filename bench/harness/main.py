"""Runs suites: the sides of each case in alternation, round after round."""

import argparse
import contextlib
import re
import statistics
from collections import defaultdict

from harness import machine, publish, report, results, sides, suite


def sides_of(case, declared, pattern):
    peers = case.peers or [name for name in declared.peers if not report.is_tartan(name)]
    return [name for name in (*case.tartan, *peers) if re.search(pattern, name)]


def run_suite(name, options):
    """Returns whether all results agreed."""
    declared = suite.load(name)
    groups, agreed = defaultdict(list), True
    with contextlib.ExitStack() as stack:
        started = {}
        for case in declared.cases:
            if not re.search(options.cases, case.name):
                continue
            declared.prepare(case.name)
            turns = {side: [] for side in sides_of(case, declared, options.sides)}
            for side in turns.keys() - started.keys():
                started[side] = sides.start(name, declared, side)
                stack.callback(started[side].close)
            for _ in range(options.rounds):
                for side in turns:
                    turns[side].append(started[side].turn(case.name))
            for side, ratio in report.print_case(case, turns).items():
                groups[case.group, side].append(ratio)
            agreed &= report.agree(case, turns)
            results.save(name, case.name, turns)
    for (group, side), ratios in groups.items():
        if group:
            mean = statistics.geometric_mean(ratios)
            print(f"{group}, {side}: geometric mean {mean:.3g}, worst {max(ratios):.3g}")
    return agreed


def main():
    parser = argparse.ArgumentParser(prog="bench/run", description="Times Tartan beside its peers.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(suite.names()))
    parser.add_argument("--cases", default="", metavar="REGEX")
    parser.add_argument("--sides", default="", metavar="REGEX")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--publish", action="store_true", help="only rewrite the figures in docs")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(suite.names()):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if options.publish:
        return publish.publish()
    machine.keep_to_two_cores()
    suite.SCRATCH.mkdir(exist_ok=True)
    agreed = [run_suite(name, options) for name in options.suites or suite.names()]
    if not all(agreed):
        raise SystemExit("some results disagree")


if __name__ == "__main__":
    main()
