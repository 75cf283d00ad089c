"""PythonTest's other half: `check FOLDER` reads Tartan's files, `write FOLDER` makes some for it."""

import os
import sys

import h5py
import numpy as np
import scipy.io
import scipy.sparse


def load(name, extension, like):
    if extension == "h5":
        with h5py.File(name) as file:
            return file["data"][()]
    if extension == "npz":
        return scipy.sparse.load_npz(name).toarray() if "sparse" in name else np.load(name)["arr_0"]
    if extension.startswith("mtx"):
        matrix = scipy.io.mmread(name)
        return (matrix.toarray() if "sparse" in name else matrix).astype(like.dtype)
    if extension == "tns":
        lines = np.loadtxt(name, dtype=str, ndmin=2)
        parts = lines[:, 2:].astype(np.int8 if like.dtype == bool else like.real.dtype)
        dense = np.zeros_like(like)
        dense[tuple(lines[:, :2].astype(int).T - 1)] = parts.view(like.dtype)[:, 0]
        return dense
    return np.loadtxt(name, delimiter="," if extension == "csv" else "\t", dtype=like.dtype)


def check():
    names = [name for name in os.listdir() if not name.endswith(".npy")]
    for name in names:
        stem, extension = name.split(".", 1)
        expected = np.load(stem + ".npy")
        actual = load(name, extension, expected)
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), name
        assert stem.startswith(actual.dtype.name), name
        np.testing.assert_array_equal(actual, expected, err_msg=name)
    print(len(names), "files agree")


def named(name, array, dtype=None):
    """Saves the plain twin of a file, and announces the file."""
    dtype = dtype or array.dtype.newbyteorder("=")
    np.save(name.split(".")[0] + ".npy", array.astype(dtype, order="C"))
    print(name)
    return name


def write_numpy(cube):
    for version in 2, 3:
        with open(named(f"version{version}.v.npy", cube), "wb") as file:
            np.lib.format.write_array(file, cube, version=(version, 0))
    for stored, read in (">f2", "f4"), (">u2", "i4"), (">u4", "i8"), (">u8", "i8"), (">c8", "c8"):
        array = np.asfortranarray(cube.astype(stored))
        np.save(named(f"fortran{stored[1:]}.v.npy", array, read), array)
        np.savez_compressed(named(f"zipped{stored[1:]}.npz", array, read), x=array)
    np.savetxt(named("savetxt.txt", cube[0]), cube[0], header="a b c")


def write_scipy(matrix):
    for kind in "coo", "csr", "csc", "dia":
        scipy.sparse.save_npz(named(f"{kind}.npz", matrix), scipy.sparse.coo_matrix(matrix).asformat(kind))
    scipy.sparse.save_npz(named("bsr.npz", matrix), scipy.sparse.bsr_matrix(matrix, blocksize=(2, 3)))
    twisted = matrix + 1j * matrix[::-1]
    symmetries = {"real": matrix + matrix.T, "skew": matrix - matrix.T, "hermitian": twisted + twisted.conj().T}
    for name, square in symmetries.items():
        scipy.io.mmwrite(named(f"{name}.mtx", square), square)


def write_hdf5(cube):
    layouts = {
        "contiguous": {},
        "single": {"chunks": cube.shape, "compression": "gzip"},
        "chunked": {"chunks": (2, 3, 4)},
        "filtered": {"chunks": (3, 2, 2), "compression": "gzip", "shuffle": True, "fletcher32": True},
        "lzf": {"chunks": (4, 4, 4), "compression": "lzf"},
        "resizable": {"chunks": (2, 3, 4), "maxshape": (20, 20, 20)},
        "extensible": {"chunks": (2, 3, 4), "maxshape": (None, *cube.shape[1:])},
        "unlimited": {"chunks": (2, 3, 4), "maxshape": (None, None, None)},
    }
    partial = np.full(cube.shape, 7.0)
    partial[2:4, :3] = cube[2:4, :3]
    for version in "earliest", "v110", "latest":
        for name, layout in layouts.items():
            with h5py.File(named(f"{name}{version}.h5", cube), "w", libver=(version, "latest")) as file:
                file.create_dataset("a/b", data=cube.astype(">f8"), **layout)
        with h5py.File(named(f"partial{version}.h5", partial), "w", libver=(version, "latest")) as file:
            file.create_dataset("x", cube.shape, "f8", chunks=(2, 3, 4), fillvalue=7)[2:4, :3] = cube[2:4, :3]
        with h5py.File(named(f"unwritten{version}.h5", np.full(3, 7.0)), "w", libver=(version, "latest")) as file:
            file.create_dataset("x", (3,), "f8", fillvalue=7)
        for name, array in {"bool": cube > 50, "complex": cube * (1 - 2j), "scalar": np.array(2.5)}.items():
            with h5py.File(named(f"{name}{version}.h5", array), "w", libver=(version, "latest"), userblock_size=512) as file:
                file["x"] = array
                file["note"] = "text is no candidate"


def write():
    random = np.random.default_rng(1)
    cube = random.integers(100, size=(5, 7, 9)).astype(float)
    write_numpy(cube)
    write_scipy(random.random((6, 6)) * (random.random((6, 6)) < 0.4))
    write_hdf5(cube)


os.chdir(sys.argv[2])
{"check": check, "write": write}[sys.argv[1]]()
