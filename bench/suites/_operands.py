"""The inputs and the checksum of the dense suites; Operands.java has the same."""

import math


def operand(shape, dtype="float64"):
    """Returns values in (0, 1) that vary along every axis and are quick to make."""
    import numpy as np

    first = (1 + np.arange(shape[0]) % 5) / 16
    rest = (1 + np.arange(math.prod(shape[1:])) % 7) / 16
    return np.add.outer(first.astype(dtype), rest.astype(dtype)).reshape(shape)


def second_slab(result):
    """Unlike the sum of everything, this changes if the axes are mixed up."""
    return result[1].sum(dtype="float64")
