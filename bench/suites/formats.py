"""Reading Zarr, safetensors and Parquet into one array, from the page cache.

Each format's own library writes the input, with its defaults unless the case names another codec.
Every file holds 256 MiB once read.
"""

import os
import subprocess
import sys

from harness import machine
from harness.suite import ROOT, SCRATCH, Suite

BYTES = 1 << 28
CASES = {
    "zarr": ("zarr-zstd", "zarr-blosc", "zarr-sharded"),
    "safetensors": ("safetensors-float32", "safetensors-bfloat16"),
    "parquet": ("parquet-columns", "parquet-lists"),
}

suite = Suite("FormatsBench")
for peer, names in zip(("zarr", "safetensors", "pyarrow"), CASES.values()):
    for name in names:
        suite.case(name, at_most=1.1, peers=(peer,), rtol=1e-6)


def input_of(case):
    return SCRATCH / f"{case}.{case.split('-')[0]}"


def total(array):
    return array.sum(dtype="f8")


@suite.preparation
def prepare(case):
    if not input_of(case).exists():
        subprocess.run([*machine.python("formats", 1), "-m", "suites.formats", case], check=True, cwd=ROOT / "bench")


@suite.peer("zarr", env="formats")
def zarr(case, measure):
    import zarr

    measure(lambda: zarr.open_array(input_of(case), mode="r")[...], total)


@suite.peer("safetensors", env="formats")
def safetensors(case, measure):
    import ml_dtypes  # noqa: F401, gives NumPy its bfloat16
    from safetensors.numpy import load_file

    measure(lambda: load_file(input_of(case))["weights"].astype("f4", copy=False), total)


@suite.peer("pyarrow", env="formats")
def pyarrow(case, measure):
    import numpy as np
    import pyarrow.parquet as pq

    def matrix():
        table = pq.read_table(input_of(case))
        columns = [[chunk.to_numpy() for chunk in column.chunks] for column in table.columns]
        result = np.empty(table.shape, order="F")
        for chunks, column in zip(columns, result.T):
            np.concatenate(chunks, out=column)
        return result

    def vectors():
        column = pq.read_table(input_of(case))[0]
        single = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        return single.flatten().to_numpy().reshape(len(column), -1)

    measure(vectors if case == "parquet-lists" else matrix, total)


def write(case, path):
    import ml_dtypes
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq
    import zarr
    from safetensors.numpy import save_file

    random = np.random.default_rng(1)
    kind, variant = case.split("-")
    if kind == "zarr":
        # A smooth field with noise in its last bits, which compresses as measurements do.
        field = np.cumsum(random.standard_normal((8192, BYTES // 8192 // 4), "f4"), axis=1) + 1000
        layout = {
            "zstd": {},
            "blosc": dict(zarr_format=2, compressors={"id": "blosc", "cname": "lz4", "clevel": 5, "shuffle": 1}),
            "sharded": dict(chunks=(256, 256), shards=(2048, 2048)),
        }[variant]
        zarr.create_array(path, data=field.astype("f4"), **layout)
    elif kind == "safetensors":
        weights = random.random((BYTES // 4096 // 4, 4096), "f4")
        save_file({"weights": weights.astype(ml_dtypes.bfloat16 if variant == "bfloat16" else "f4")}, path)
    elif variant == "columns":
        rows = BYTES // 16 // 8
        # Half are measurements, and half have few values, which Parquet keeps in dictionaries.
        pq.write_table(pa.table({f"x{i}": random.random(rows).round(2 if i % 2 else 20) for i in range(16)}), path)
    else:
        pq.write_table(pa.table({"embedding": pa.FixedSizeListArray.from_arrays(random.random(BYTES // 4, "f4"), 512)}), path)


if __name__ == "__main__":
    unfinished = SCRATCH / f"unfinished-{os.getpid()}"
    write(sys.argv[1], unfinished)
    unfinished.rename(input_of(sys.argv[1]))
