"""HDF5 as h5py and instruments write it."""

import os

import h5py
import numpy as np
from cases import CUBE, TYPES, main, reads, refused, sample


def types():
    for version in "earliest", "latest":
        with h5py.File(f"types_{version}.h5", "w", libver=version) as file:
            for i, dtype in enumerate(TYPES + [">i2", ">f8", ">c8"]):
                file[f"d{i}"] = data = sample(dtype, (3, 4))
                reads(f"types_{version}.h5:d{i}", data)
            file["named"] = np.dtype("<i2")
            file.create_dataset("of_named", data=CUBE, dtype=file["named"])
            reads(f"types_{version}.h5:of_named", CUBE.astype("i2"))
            file.create_dataset("enum", data=[-1, 5], dtype=h5py.enum_dtype({"LOW": -1, "HIGH": 5}, "i1"))
            reads(f"types_{version}.h5:enum", np.array([-1, 5], "i1"))


def unwritten_chunks():
    """Every kind of index, long enough to have pages and several levels."""
    layouts = {
        "fixed": ((5000,), (1,), None),
        "extensible": ((300_000,), (1,), (None,)),
        "sideways": ((5, 700, 3), (2, 1, 2), (9, None, 3)),
        "tree": ((150, 150), (1, 1), (None, None)),
    }
    with h5py.File("holes.h5", "w", libver="latest") as file:
        for name, (shape, chunks, most) in layouts.items():
            for compression in None, "gzip":
                label = f"{name}_{compression}"
                dataset = file.create_dataset(label, shape, "i2", chunks=chunks, maxshape=most, fillvalue=7, compression=compression)
                if name == "tree":
                    dataset[:100] = sample("i2", (100, 150))
                for index in zip(*(np.linspace(0, n - 1, 40, dtype=int)[[1, 2, 20, 30, 39]] for n in shape)):
                    dataset[index] = sum(index) % 1000
                reads(f"holes.h5:{label}", dataset[()])


def neighbours():
    for version in "earliest", "latest":
        name = f"mixed_{version}.h5"
        with h5py.File(reads(name, CUBE), "w", libver=version) as file:
            file["d"] = CUBE
            for i in range(20):
                file["d"].attrs[f"note{i}"] = np.void(b"abc") if i % 2 else h5py.Empty("f4")
            virtual = h5py.VirtualLayout(CUBE.shape, "f8")
            virtual[...] = h5py.VirtualSource(file["d"])
            file.create_virtual_dataset("virtual", virtual)
            file.create_dataset("outside", (2,), "u1", external=[("raw.bin", 0, 2)])
            file.create_dataset("scaled", data=CUBE, scaleoffset=2)
            file.create_dataset("references", (1,), h5py.ref_dtype)
            file["opaque"] = np.void(b"abc")
            file["records"] = np.zeros(2, "i4,2f8")
            file["null"] = h5py.Empty("f4")
            file["g/relative"] = h5py.SoftLink("near")
            file["g/near"] = h5py.SoftLink("/d")
            file["dangling"] = h5py.SoftLink("/nothing")
            file["circle"] = h5py.SoftLink("/circle")
            file["external"] = h5py.ExternalLink("moved.h5", "/d")
            file["absolute"] = h5py.ExternalLink("/no/such/folder/moved.h5", "/d")
        for entry in "d", "g/relative", "external", "absolute":
            reads(f"{name}:{entry}", CUBE)
        causes = {"virtual": "virtual", "outside": "external files", "scaled": "scale-offset", "opaque": "opaque"}
        causes |= {"references": "references", "records": "records", "null": "null", "dangling": "does not exist", "circle": "circle"}
        for entry, cause in causes.items():
            refused(f"{name}:{entry}", cause)


def scales():
    """Outside netCDF, a scale does not lengthen a dataset, and a copy's references lead nowhere."""
    with h5py.File("scales.h5", "w", libver="latest") as file, h5py.File(reads("copied.h5", CUBE), "w") as copy:
        dataset = file.create_dataset("d", data=CUBE, maxshape=(None, 7, 9))
        file.create_dataset("time", data=range(8), maxshape=(None,)).make_scale()
        dataset.dims[0].attach_scale(file["time"])
        file.copy("d", copy)
        dataset.attrs.update(large=np.zeros(20_000), scale_factor="text", add_offset=np.longdouble(1))
    reads("scales.h5", CUBE)


def blocks_in_front():
    for name, size, version in ("moved.h5", 512, "earliest"), ("far.h5", 4096, "latest"):
        with h5py.File("plain.h5", "w", libver=version) as file:
            file.create_dataset("d", data=CUBE, compression="gzip" if size > 512 else None)
        with open(reads(name, CUBE), "wb") as out, open("plain.h5", "rb") as plain:
            out.write(bytes(size) + plain.read())


def checksums():
    with h5py.File(reads("checked.h5", CUBE), "w", libver="latest") as file:
        file.create_dataset("d", data=CUBE, chunks=(2, 3, 4), maxshape=(None, 7, 9), compression="gzip", shuffle=True, fletcher32=True)
    with h5py.File(reads("fletcher.h5", CUBE.astype("i1")), "w") as file:
        place = file.create_dataset("d", data=CUBE, dtype="i1", chunks=CUBE.shape, fletcher32=True).id.get_chunk_info(0)
    damaged = bytearray(open("fletcher.h5", "rb").read())
    damaged[place.byte_offset + 5] ^= 1
    open(refused("flipped.h5", "checksum"), "wb").write(damaged)


def codecs():
    import numcodecs

    with h5py.File("codecs.h5", "w") as file:
        for name, number, codec in ("blosc", 32001, numcodecs.Blosc()), ("zstd", 32015, numcodecs.Zstd()):
            dataset = file.create_dataset(name, CUBE.shape, "f8", chunks=CUBE.shape, compression=number, allow_unknown_filter=True)
            dataset.id.write_direct_chunk((0, 0, 0), codec.encode(CUBE))
            reads(f"codecs.h5:{name}", CUBE)
        bomb = file.create_dataset("bomb", (4,), "f8", chunks=(4,), compression="gzip")
        bomb.id.write_direct_chunk((0,), numcodecs.Zlib().encode(bytes(1 << 16)))
        refused("codecs.h5:bomb", "at most 32 bytes")


def write():
    for part in types, unwritten_chunks, blocks_in_front, neighbours, scales, checksums, codecs:
        part()


def load(file, entry):
    if os.path.splitext(file)[1] == ".npz":
        return np.load(file)[entry]
    with h5py.File(file) as content:
        return content[entry][()]


main(write, load)
