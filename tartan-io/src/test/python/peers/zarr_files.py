"""Zarr 2 and 3, with the codecs and layouts that zarr-python offers."""

import itertools
import os
import warnings

import numcodecs
import numpy as np
import zarr
from cases import CUBE, RANDOM, TYPES, main, reads, refused, sample
from zarr import codecs

CHUNKS = (2, 3, 4)


def save(path, data, options="", expected=None, **layout):
    store, _, name = path.partition(":")
    layout.setdefault("chunks", CHUNKS[: data.ndim])
    zarr.create_array(store, name=name or None, data=data, **layout)
    reads(path, data if expected is None else expected, options)


def types():
    for version, dtype in itertools.product((2, 3), TYPES):
        save(f"types{version}.zarr:g/{np.dtype(dtype).name}", sample(dtype, (3, 4)), zarr_format=version)
    for version in 2, 3:
        save(f"scalar{version}.zarr", np.array(2.5), zarr_format=version)
        save(f"empty{version}.zarr", np.zeros((0, 3)), zarr_format=version)
        zarr.create_array(f"types{version}.zarr", name="words", shape=(2,), dtype=str, zarr_format=version)
        refused(f"types{version}.zarr:words", "not numbers")
    reads("types3.zarr/g/int8", zarr.open_array("types3.zarr/g/int8")[...])


def blosc():
    """Long enough for several blocks, which are split by byte plane, and a short last one."""
    smooth = np.cumsum(RANDOM.integers(3, size=21_000)) % 9000
    shuffles = numcodecs.Blosc.NOSHUFFLE, numcodecs.Blosc.SHUFFLE, numcodecs.Blosc.BITSHUFFLE
    dtypes = itertools.cycle(["f8", "f4", "i2", "c16", "u1"][::-1])
    for name, shuffle in itertools.product(numcodecs.blosc.list_compressors(), shuffles):
        data = np.tile(smooth, 2).astype(next(dtypes))
        compressor = numcodecs.Blosc(name, shuffle=shuffle, blocksize=0 if shuffle == 2 else 1 << 13)
        save(f"blosc.zarr:{name}{shuffle}", data, chunks=(40_008 if shuffle == 2 else 40_003,), compressors=compressor, zarr_format=2)
    noise = sample("u1", (500,))
    save("blosc.zarr:copied", noise, chunks=(500,), compressors=numcodecs.Blosc(), zarr_format=2)


def layouts():
    version2 = {
        "plain": dict(compressors=None),
        "gzip": dict(compressors=numcodecs.GZip()),
        "zlib": dict(compressors=numcodecs.Zlib(), filters=[numcodecs.Shuffle(8), numcodecs.Fletcher32()]),
        "lz4": dict(compressors=numcodecs.LZ4()),
        "fortran": dict(order="F"),
        "nested": dict(chunk_key_encoding={"name": "v2", "separator": "/"}),
    }
    for name, layout in version2.items():
        save(f"v2_{name}.zarr", CUBE, zarr_format=2, **layout)
    save("v2_delta.zarr", CUBE.astype(">i2"), zarr_format=2, filters=[numcodecs.Delta(">i2")])
    version3 = {
        "plain": dict(compressors=None),
        "blosc": dict(compressors=codecs.BloscCodec()),
        "gzip": dict(compressors=codecs.GzipCodec()),
        "checked": dict(compressors=[codecs.ZstdCodec(checksum=True), codecs.Crc32cCodec()]),
        "big": dict(serializer=codecs.BytesCodec(endian="big")),
        "transposed": dict(filters=codecs.TransposeCodec(order=(1, 2, 0))),
        "dots": dict(chunk_key_encoding={"name": "default", "separator": "."}),
        "old_keys": dict(chunk_key_encoding={"name": "v2"}),
        "sharded": dict(shards=(4, 6, 8), compressors=codecs.GzipCodec()),
        "index_first": dict(shards={"shape": (6, 9, 12), "index_location": "start"}),
    }
    for name, layout in version3.items():
        save(f"v3_{name}.zarr", CUBE, **layout)
    save("no_extension", CUBE, "format zarr")
    zarr.create_array(refused("lzma.zarr", "codec 'lzma'"), data=CUBE, compressors=numcodecs.LZMA(), zarr_format=2)
    zarr.create_array(refused("bomb.zarr", "at most 32 bytes"), shape=(4,), dtype="f8", zarr_format=2, compressors=numcodecs.Zstd())
    open("bomb.zarr/0", "wb").write(numcodecs.Zstd().encode(bytes(1 << 26)))
    os.mkdir(refused("nothing.zarr", "not a Zarr store"))


def missing_chunks():
    fills = [("f8", np.nan), ("f4", -np.inf), ("f2", 0.1), ("i8", -(2**62) - 1), ("c8", 1 - 2j), ("?", True)]
    for (number, (dtype, fill)), layout in itertools.product(enumerate(fills), ({"zarr_format": 2}, {}, {"shards": (4, 6, 8)})):
        name = f"holes{number}{''.join(layout)}.zarr"
        array = zarr.create_array(name, shape=CUBE.shape, chunks=CHUNKS, dtype=dtype, fill_value=fill, **layout)
        array[1:3, :2] = sample(dtype, (2, 2, 9))
        reads(name, array[...])


def conventions():
    unpacked = np.where(CUBE == 50, np.nan, CUBE * 0.5 + 3)
    factors = dict(scale_factor=0.5, add_offset=3)
    save("packed2.zarr:d", CUBE.astype("i2"), "unpack", unpacked, zarr_format=2, fill_value=50, attributes=factors | {"_ARRAY_DIMENSIONS": list("xyz")})
    save("packed3.zarr:d", CUBE.astype("i2"), "unpack", unpacked, attributes=factors | {"_FillValue": 50})
    save("packed3.zarr:x", np.arange(5), dimension_names=["x"])
    reads("packed3.zarr", unpacked, "unpack")
    for version in 2, 3:
        zarr.consolidate_metadata(f"packed{version}.zarr")


def write():
    warnings.simplefilter("ignore")
    for part in types, blosc, layouts, missing_chunks, conventions:
        part()


def load(file, entry):
    node = zarr.open(file, mode="r")
    if "version2" in file:
        assert node.metadata.zarr_format == 2
    if entry:
        assert entry in dict(node.members(max_depth=None))
    return (node[entry] if entry else node)[...]


main(write, load)
