"""MATLAB files: version 5 by SciPy, and 7.3 by h5py, in the layout that MATLAB gives it."""

import h5py
import numpy as np
import scipy.io
import scipy.sparse
from cases import CUBE, RANDOM, TYPES, main, reads, refused, sample

MATRIX = RANDOM.random((6, 9)) * (RANDOM.random((6, 9)) < 0.4)
DENSE = {f"of_{np.dtype(dtype).name}": sample(dtype) for dtype in TYPES if dtype != "f2"}
DENSE |= {"empty": np.zeros((0, 3)), "tiny": np.array([[7]], "u1"), "odd": sample("c8", (1, 1))}
SPARSE = {"real": MATRIX, "complex": MATRIX * (1 - 2j), "logical": MATRIX > 0, "nothing": np.zeros((3, 2))}


def cases(name):
    for label, array in (DENSE | SPARSE).items():
        reads(f"{name}:{label}", array)
    reads(f"{name}:Problem/A", MATRIX)
    reads(f"{name}:Problem.aux.b", CUBE)
    refused(f"{name}:words", "not numbers")
    refused(f"{name}:cells", "cell")


def version5():
    problem = {"title": "text", "A": scipy.sparse.csc_array(MATRIX), "aux": {"b": CUBE}}
    others = {"words": "text", "cells": np.array([1, "a"], object), "Problem": problem}
    for name, compressed in ("plain.mat", False), ("compressed.mat", True):
        scipy.io.savemat(name, others | DENSE | {label: scipy.sparse.csc_array(array) for label, array in SPARSE.items()}, do_compression=compressed)
        cases(name)
    scipy.io.savemat(reads("one.mat", CUBE), {"note": "text", "d": CUBE}, do_compression=True)
    scipy.io.savemat(reads("one_plain.mat", MATRIX), {"s": {"d": scipy.sparse.csc_array(MATRIX), "note": "text"}})
    scipy.io.savemat(reads("one_sparse.mat", MATRIX), {"d": scipy.sparse.csc_array(MATRIX)}, do_compression=True)
    scipy.io.savemat(refused("version4.mat", "-v7"), {"d": MATRIX}, format="4")


def add_sparse(group, name, array):
    matrix = scipy.sparse.csc_array(array)
    parts = group.create_group(name)
    parts.attrs.update(MATLAB_class=np.bytes_("logical" if array.dtype == bool else "double"), MATLAB_sparse=np.uint64(len(array)))
    parts["jc"] = matrix.indptr.astype("u8")
    if matrix.nnz:
        stored = {"b": "u1", "c": [("real", "f8"), ("imag", "f8")], "f": "f8"}[array.dtype.kind]
        parts.create_dataset("data", data=matrix.data.view(stored), compression="gzip")
        parts["ir"] = matrix.indices.astype("u8")


def add_dense(group, name, array, matlab_class=None):
    part = array.real.dtype
    stored = {"b": "u1", "c": [("real", part), ("imag", part)]}.get(array.dtype.kind, part)
    dataset = group.create_dataset(name, data=np.ascontiguousarray(array.T).view(stored) if array.size else np.uint64(array.shape), compression="gzip")
    names = {"float64": "double", "float32": "single", "bool": "logical"}
    dataset.attrs["MATLAB_class"] = np.bytes_(matlab_class or names.get(part.name, part.name))
    if not array.size:
        dataset.attrs["MATLAB_empty"] = np.uint8(1)


def version73():
    with h5py.File("hdf5.mat", "w", userblock_size=512) as file:
        for label, array in DENSE.items():
            add_dense(file, label, array)
        for label, array in SPARSE.items():
            add_sparse(file, label, array)
        add_dense(file, "words", np.uint16([[104, 105]]), "char")
        add_dense(file, "cells", np.uint64([[1]]), "cell")
        add_dense(file, "Problem/aux/b", CUBE)
        add_sparse(file, "Problem/A", MATRIX)
    with h5py.File(reads("one_hdf5.mat", MATRIX), "w", userblock_size=512) as file:
        add_sparse(file, "d", MATRIX)
        add_dense(file, "#refs#/a", CUBE)
    for name in "hdf5.mat", "one_hdf5.mat":
        with open(name, "r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    cases("hdf5.mat")


def write():
    version5()
    version73()


def load(file, entry):
    array = scipy.io.loadmat(file, variable_names=[entry], spmatrix=False)[entry]
    array = array.toarray() if scipy.sparse.issparse(array) else array
    # SciPy gives logical values as the bytes that they are stored as.
    is_logical = any(name == entry and kind == "logical" for name, _, kind in scipy.io.whosmat(file))
    return array.astype(bool) if is_logical else array


main(write, load)
