"""Parquet, with the types, encodings and layouts that pyarrow writes."""

import datetime
import decimal
import os

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from cases import RANDOM, TYPES, main, reads, refused, sample

ROWS = 700
SMALL_PAGES = dict(data_page_size=300, write_batch_size=37, row_group_size=260)


def lists(matrix, nulls=None):
    return pa.array([None if nulls is not None and nulls[i] else row.tolist() for i, row in enumerate(matrix)], pa.list_(pa.from_numpy_dtype(matrix.dtype)))


def types():
    columns = {np.dtype(dtype).name: sample(dtype, ROWS) for dtype in TYPES if dtype[0] != "c"}
    table = pa.table(columns)
    cents = RANDOM.integers(-(10**8), 10**8, ROWS)
    for digits in 9, 18, 30:
        table = table.append_column(f"decimal{digits}", pa.array([decimal.Decimal(int(n)) / 100 for n in cents], pa.decimal128(digits, 2)))
        columns[f"decimal{digits}"] = cents / 100
    table = table.append_column("name", [["a"] * ROWS]).append_column("day", [[datetime.date(2020, 1, 1)] * ROWS])
    pq.write_table(table, "types.parquet", store_decimal_as_integer=True)
    for name, column in columns.items():
        reads(f"types.parquet:{name}", column)
    refused("types.parquet", "column 'name': it holds text")
    refused("types.parquet:day", "dates")
    reads("types.parquet", np.column_stack([columns[name] for name in ("float32", "int8", "uint8", "int16")]), "columns Float32,1-3")
    refused("types.parquet", "no column 'x'", "columns x")


def encodings():
    matrix = np.column_stack([RANDOM.integers(9, size=ROWS), sample("i4", ROWS), sample("f8", ROWS), sample("?", ROWS), sample("f4", (ROWS, 3))])
    table = pa.table({"few": matrix[:, 0].astype("i8"), "many": matrix[:, 1].astype("i4"), "real": matrix[:, 2], "flag": matrix[:, 3] > 0, "list": lists(matrix[:, 4:].astype("f4"))})
    packed = {"few": "DELTA_BINARY_PACKED", "many": "DELTA_BINARY_PACKED", "real": "BYTE_STREAM_SPLIT", "list.list.element": "BYTE_STREAM_SPLIT"}
    layouts = {codec: dict(compression=codec) for codec in ("none", "snappy", "gzip", "zstd", "lz4")} | {
        "pages2": dict(data_page_version="2.0"),
        "plain": dict(use_dictionary=False, write_page_checksum=True),
        "fallback": dict(dictionary_pagesize_limit=500),
        "packed": dict(use_dictionary=False, column_encoding=packed, data_page_version="2.0", compression="zstd"),
        "old": dict(version="1.0", use_compliant_nested_type=False),
    }
    for name, layout in layouts.items():
        pq.write_table(table, reads(f"{name}.parquet", matrix), **SMALL_PAGES, **layout)
    pq.write_table(table, refused("brotli.parquet", "BROTLI"), compression="brotli")
    pq.write_table(table.select([0, 2]).slice(0, 0), reads("no_rows.parquet", np.zeros((0, 2))))
    required = pa.schema([pa.field("real", pa.float64(), nullable=False), pa.field("__index_level_0__", pa.int64())])
    pq.write_table(pa.table([matrix[:, 2], range(ROWS)], schema=required), reads("required.parquet", matrix[:, 2:3]))
    os.mkdir(reads("parts.parquet", matrix))
    open("parts.parquet/_SUCCESS", "w").close()
    for part, start in enumerate(range(0, ROWS, 60)):
        pq.write_table(table.slice(start, 60), f"parts.parquet/part-{part}.parquet")


def dictionaries():
    """Indices of every width in bits, in pages long enough for several runs."""
    columns = {f"bits{bits}": RANDOM.permutation(np.arange(70_000, dtype="i4") % (2**bits - 1)) for bits in (1, 2, 7, 9, 14, 15, 16, 17)}
    pq.write_table(pa.table(columns), reads("dictionaries.parquet", np.column_stack(list(columns.values()))), max_rows_per_page=10**6)


def nested():
    vectors, cube, whole = sample("f4", (ROWS, 5)), sample("f8", (ROWS, 2, 3)), sample("i2", ROWS)
    gaps = RANDOM.random(ROWS) < 0.2
    gaps[0] = True
    holes = RANDOM.random(vectors.shape) < 0.2
    columns = {
        "fixed": (pa.FixedSizeListArray.from_arrays(vectors.ravel(), 5), vectors),
        "null_rows": (lists(vectors, gaps), np.where(gaps[:, None], np.float32("nan"), vectors)),
        "null_cells": (pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel(), mask=holes.ravel()), 5), np.where(holes, np.float32("nan"), vectors)),
        "null_integers": (pa.array(whole, mask=gaps), np.where(gaps, np.nan, whole)),
        "matrices": (pa.array(cube.tolist()), cube),
    }
    ragged = {"longer": [[1, 2]] * 400 + [[1, 2, 3], [1]], "shorter": [[1, 2]] * 400 + [[1], [1, 2]], "emptied": [[1, 2]] * 400 + [[], [1, 2]], "last": [[1, 2]] * 400 + [[1]]}
    for version in "1.0", "2.0":
        name = f"nested{version[0]}.parquet"
        table = pa.table({label: column for label, (column, _) in columns.items()})
        pq.write_table(table.append_column("point", pa.StructArray.from_arrays([whole], ["x"])), name, data_page_version=version, **SMALL_PAGES)
        for label, (_, expected) in columns.items():
            reads(f"{name}:{label}", expected)
        reads(f"{name}:point.x", whole)
        reads(name, np.column_stack([expected.reshape(ROWS, -1) for _, expected in columns.values()] + [whole]))
        refused(f"{name}:null_integers", "row 0 has a null", "dtype INT64")
    for label, rows in ragged.items():
        pq.write_table(pa.table({"v": rows}), refused(f"{label}.parquet", "row 400,"), **SMALL_PAGES)


def write():
    for part in types, encodings, dictionaries, nested:
        part()


def load(file, entry):
    table = pq.read_table(file, page_checksum_verification=True)
    assert table.column_names == [str(i) for i in range(table.num_columns)]
    return np.column_stack([column.to_numpy() for column in table.columns])


main(write, load)
