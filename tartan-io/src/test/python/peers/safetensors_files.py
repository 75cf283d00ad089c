"""safetensors, with the narrow floats of model weights."""

import ml_dtypes
import numpy as np
import safetensors
from cases import CUBE, TYPES, main, reads, sample
from safetensors.numpy import save_file


def write():
    arrays = {f"layer.{np.dtype(dtype).name}": sample(dtype) for dtype in TYPES if dtype != "c16"}
    arrays |= {"scalar": np.array(2.5), "empty": np.zeros((0, 3), "f4")}
    for name, array in arrays.items():
        reads(f"model.safetensors:{name}", array)
    for dtype in ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2:
        size = np.dtype(dtype).itemsize
        every = np.arange(0, 256**size, 1 if size == 1 else 29).astype(f"u{size}").view(dtype)
        arrays[dtype.__name__] = every = every[~np.isnan(every.astype("f4"))]
        reads(f"model.safetensors:{dtype.__name__}", every.astype("f4"))
    save_file(arrays, "model.safetensors", metadata={"format": "pt"})
    save_file({"d": CUBE}, reads("one.safetensors", CUBE))


def load(file, entry):
    with safetensors.safe_open(file, "np") as content:
        assert file != "model.safetensors" or content.metadata() == {"format": "pt"}
        return content.get_tensor(entry)


main(write, load)
