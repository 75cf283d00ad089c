"""SciPy's sparse archives, in the forms that its own checks let pass."""

import zipfile

import numpy as np
import scipy.sparse
from cases import CUBE, RANDOM, main, reads, refused

MATRIX = RANDOM.random((6, 9)) * (RANDOM.random((6, 9)) < 0.4)


def archives():
    for name, matrix in {"dia": scipy.sparse.dia_array(MATRIX), "bsr": scipy.sparse.bsr_array(MATRIX, blocksize=(2, 3))}.items():
        matrix.data = np.asfortranarray(matrix.data)
        scipy.sparse.save_npz(reads(f"fortran_{name}.npz", MATRIX), matrix)
    cube = scipy.sparse.coo_array(CUBE * (CUBE > 80))
    np.savez(reads("fortran_coo.npz", cube.toarray()), format=b"coo", shape=cube.shape, data=cube.data, coords=np.asfortranarray(cube.coords))
    rows = scipy.sparse.csr_array(MATRIX)
    spare = dict(data=np.append(rows.data, 9), indices=np.append(rows.indices, 0), indptr=rows.indptr)
    np.savez(reads("spare_room.npz", MATRIX), format=b"csr", shape=rows.shape, **spare)
    np.savez("lookalike.npz", format=[1], shape=[2], data=CUBE)
    refused("lookalike.npz", "choose one")
    np.savez(reads("mixed.npz", CUBE), d=CUBE, objects=np.array([None]), words=["a"])
    with zipfile.ZipFile("mixed.npz", "a") as archive:
        archive.writestr("cut.npy", archive.read("d.npy")[:200])
        archive.writestr("readme.txt", "no array")
    refused("mixed.npz:cut", "cut off")


def write():
    archives()


main(write)
