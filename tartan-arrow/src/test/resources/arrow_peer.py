"""pyarrow's side of the tests. Element i of any array, in row-major order, is i * 7 % 101."""
import sys

import numpy as np
import pyarrow as pa

TYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64".split()


def numbers(dtype, *shape):
    values = np.arange(np.prod(shape, dtype=int)).reshape(shape) * 7 % 101
    return values % 3 == 0 if dtype == "bool" else values.astype(dtype)


def lists(values):
    if values.ndim == 1:
        return pa.array(values)
    return pa.FixedSizeListArray.from_arrays(lists(values.reshape(-1, *values.shape[2:])), values.shape[1])


def columns(rows):
    found = {
        "text": pa.array(["x" * i for i in range(rows)]),
        "views": pa.array(["y" * i for i in range(rows)], pa.string_view()),
        "codes": pa.array(["ab"[i % 2] for i in range(rows)]).dictionary_encode(),
        "ragged": pa.array([[{"a": 1.0}] * (i % 3) for i in range(rows)]),
        "nothing": pa.nulls(rows),
    }
    found.update({name: pa.array(numbers(name, rows)) for name in TYPES})
    found["lists"] = lists(numbers("float32", rows, 3))
    found["nested"] = lists(numbers("bool", rows, 3, 5))
    cube = numbers("int16", rows, 2, 3, 4)
    found["tensor"] = pa.FixedShapeTensorArray.from_numpy_ndarray(cube)
    # The specification: axis i of a row is stored axis permutation[i].
    stored = np.ascontiguousarray(cube.transpose(0, 2, 3, 1))
    found["permuted"] = pa.ExtensionArray.from_storage(
        pa.fixed_shape_tensor(pa.int16(), [3, 4, 2], permutation=[2, 0, 1]), lists(stored.reshape(rows, -1))
    )
    found["gaps"] = pa.array(numbers("int32", rows), mask=np.arange(rows) % 5 == 4)
    found["holes"] = pa.FixedSizeListArray.from_arrays(
        pa.array(numbers("float64", rows * 2), mask=np.arange(rows * 2) % 7 == 6),
        2,
        mask=pa.array(np.arange(rows) % 5 == 4),
    )
    found["large"] = pa.array([2**63] * rows, pa.uint64())
    return found


def save(table, path, rows, opener=pa.ipc.new_file, **options):
    with opener(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        out.write_table(table, max_chunksize=rows)


def write():
    table = pa.table(columns(23))
    save(table, "plain.arrow", 9)
    save(table, "lz4.arrow", 9, compression="lz4")
    save(table, "zstd.arrow", 23, compression="zstd")
    save(table, "stream.arrows", 4, pa.ipc.new_stream)
    save(table.slice(0, 0), "empty.arrow", 1)
    save(pa.table({"x": lists(numbers("float64", 3000, 40))}), "long.arrow", 3000, compression="lz4")
    small = table.select(["text", "holes", "int32"])
    save(small, "small.arrow", 12)
    save(small, "small-lz4.arrow", 12, compression="lz4")
    save(small, "small-zstd.arrow", 12, compression="zstd")


def expect(column, dtype, shape):
    column.validate(full=True)
    wanted = numbers(dtype, *shape)
    if len(shape) > 2:
        assert column.type.shape == list(shape[1:]), column.type
        column = column.storage
    if len(shape) > 1:
        assert column.type.list_size == np.prod(shape[1:]), column.type
    assert len(column) == shape[0]
    flat = (column.flatten() if len(shape) > 1 else column).to_numpy(zero_copy_only=False)
    assert flat.dtype == wanted.dtype and np.array_equal(flat, wanted.ravel()), (flat, wanted)


def check(*names):
    """Each file is named after its type and extents."""
    for name in names:
        dtype, *shape = name.removesuffix(".arrow").split("-")
        table = pa.ipc.open_file(name).read_all()
        assert table.equals(pa.ipc.open_stream(open(name, "rb").read()[8:]).read_all())
        expect(table["x"].combine_chunks(), dtype, [int(extent) for extent in shape])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
