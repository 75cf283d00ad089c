"""netCDF in all its formats, with what netCDF4 itself reads as the right values."""

import warnings

import netCDF4
import numpy as np
from cases import CUBE, main, reads, refused, sample

FORMATS = "NETCDF4", "NETCDF4_CLASSIC", "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"


def variables(file, types):
    for dimension, length in ("time", None), ("y", 7), ("x", 9):
        file.createDimension(dimension, length)
    file.title = "attributes of odd length"
    for dtype in types:
        file.createVariable(f"fixed_{dtype}", dtype, ("y", "x"))[:] = sample(dtype, (7, 9))
        file.createVariable(f"record_{dtype}", dtype, ("time", "y", "x"))[:] = sample(dtype)
    file.createVariable("scalar", "f8")[...] = 2.5
    file.createVariable("short", "f8", ("time", "x"))[:3] = CUBE[0, :3]
    file.createVariable("short_filled", "i2", ("time",), fill_value=-9)[:2] = 1
    file.createVariable("time", "f4", ("time",))[:1] = 1
    file.createVariable("x", "i4", ("y", "x"))[:] = CUBE[0]
    file.createVariable("name", "S1", ("x",))


def packed(file):
    """Factors that are powers of two leave no doubt about rounding."""
    attributes = {
        "single": dict(scale_factor=np.float32(0.25), add_offset=np.float32(8)),
        "double": dict(scale_factor=0.5, missing_value=np.int16([3, 4])),
        "ranged": dict(add_offset=1.0, valid_range=np.int16([10, 90])),
        "least": dict(add_offset=1.0, valid_min=np.int16(10)),
        "unsigned": dict(_Unsigned="true", scale_factor=np.float32(2)),
    }
    for name, stated in attributes.items():
        variable = file.createVariable(name, "i2", ("time", "y", "x"), fill_value=None if name == "double" else 50)
        variable[:4] = CUBE[:4] - 20 * (name == "unsigned")
        variable.setncatts(stated)
    return [*attributes, "short"]


def write():
    warnings.simplefilter("ignore")
    for kind in FORMATS:
        name = f"{kind}.nc"
        extended = kind in ("NETCDF4", "NETCDF3_64BIT_DATA")
        with netCDF4.Dataset(name, "w", format=kind) as file:
            variables(file, "i1 i2 i4 f4 f8".split() + ("u1 u2 u4 i8 u8".split() if extended else []))
            unpacked = packed(file)
        with netCDF4.Dataset(name) as file:
            for label in unpacked:
                reads(f"{name}:{label}", file[label][:].filled(np.nan), "unpack")
            file.set_auto_maskandscale(False)
            for label in sorted(set(file.variables) - {"name"}):
                reads(f"{name}:{label}", file[label][...])
        refused(f"{name}:name", "text")
        # A lone record variable is not padded, and coordinates are not what a bare path means.
        with netCDF4.Dataset(reads(f"lone_{name}", CUBE[0].astype("i1")), "w", format=kind) as file:
            file.createDimension("time", None)
            file.createDimension("x", 9)
            file.createVariable("x", "f4", ("x",))[:] = range(9)
            file.createVariable("d", "i1", ("time", "x"))[:] = CUBE[0]
    with netCDF4.Dataset("groups.nc", "w") as file:
        file.createDimension("a", None)
        file.createDimension("b", None)
        file.createVariable("long", "f4", ("a", "b"))[:7, :9] = CUBE[0]
        inner = file.createGroup("inner").createVariable("d", "f4", ("b", "a"), zlib=True, fletcher32=True, fill_value=-1)
        inner[:2, :3] = 5
        expected = np.full((9, 7), -1, "f4")
        expected[:2, :3] = 5
        reads("groups.nc:inner/d", expected)


def load(file, entry):
    with netCDF4.Dataset(file) as content:
        content.set_auto_maskandscale(False)
        return content[entry][...]


main(write, load)
