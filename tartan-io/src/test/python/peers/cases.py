"""What the scripts here share. Each runs as `SCRIPT write FOLDER` or `SCRIPT check FOLDER`.

`write` makes files and prints a line for each case: a path, what reading it must give, and options.
`check` reads the files that Tartan wrote, and compares them with their plain twins.
"""

import itertools
import os
import sys

import numpy as np

RANDOM = np.random.default_rng(1)
CUBE = RANDOM.integers(100, size=(5, 7, 9)).astype(float)
TYPES = "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split()
_WIDER = {"u2": "i4", "u4": "i8", "u8": "i8", "f2": "f4"}
_numbers = itertools.count()


def sample(dtype, shape=CUBE.shape):
    """Uses the whole range of a type, as far as Tartan holds it."""
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return RANDOM.integers(limits.min, min(limits.max, 2**63 - 1), size=shape, endpoint=True).astype(dtype)
    values = RANDOM.normal(size=shape)
    if dtype.kind == "c":
        values = values + 1j * RANDOM.normal(size=shape)
    return np.asarray(values > 0 if dtype.kind == "b" else values).astype(dtype)


def reads(path, array, options=""):
    array = np.asarray(array)
    twin = f"twin{next(_numbers)}.npy"
    np.save(twin, array.astype(_WIDER.get(array.dtype.str[1:], array.dtype.str[1:]), order="C"))
    print(path, twin, options, sep="\t")
    return path.split(":")[0]


def refused(path, cause, options=""):
    print(path, "!" + cause, options, sep="\t")
    return path.split(":")[0]


def written():
    """Yields the file, the entry and the twin of everything that Tartan wrote."""
    with open("written.tsv", encoding="utf-8") as lines:
        for line in lines:
            path, twin = line.rstrip("\n").split("\t")
            file, _, entry = path.partition(":")
            yield file, entry, np.load(twin)


def assert_same(actual, expected, name):
    actual = np.asarray(actual)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), (name, actual.dtype, actual.shape)
    np.testing.assert_array_equal(actual, expected, err_msg=name)


def main(write, load=None):
    os.makedirs(sys.argv[2], exist_ok=True)
    os.chdir(sys.argv[2])
    sys.stdout.reconfigure(encoding="utf-8")
    if sys.argv[1] == "write":
        write()
        return
    cases = list(written())
    for file, entry, twin in cases:
        assert_same(load(file, entry), twin, f"{file}:{entry}")
    print(len(cases))
