"""Keeps the turns of each case's latest run in bench/target."""

import dataclasses
import json

from harness.sides import Turn
from harness.suite import SCRATCH


def load(suite_name):
    path = SCRATCH / f"{suite_name}.json"
    saved = json.loads(path.read_text()) if path.exists() else {}
    return {
        case: {side: [Turn(**turn) for turn in turns] for side, turns in sides.items()}
        for case, sides in saved.items()
    }


def save(suite_name, case_name, turns_by_side):
    merged = load(suite_name) | {case_name: turns_by_side}
    (SCRATCH / f"{suite_name}.json").write_text(json.dumps(merged, default=dataclasses.asdict))
