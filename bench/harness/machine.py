"""Installs the peers, and builds the command lines that start each side on two cores."""

import os
import subprocess
import sys
from pathlib import Path

from harness.suite import SCRATCH

CORES = 2
CACHE = Path.home() / ".cache" / "tartan"
PEERS = Path(os.environ.get("TARTAN_PEERS", CACHE / "peers"))

# Heat needs an older Python than the others.
PACKAGES = {
    "numpy": ["numpy", "scipy", "python-graphblas", "opt_einsum", "h5py", "threadpoolctl"],
    "formats": ["python=3.13", "zarr>=3", "safetensors", "pyarrow", "netcdf4", "h5py", "scipy", "ml_dtypes"],
    "heat": ["heat", "pytorch=*=cpu*", "openmpi"],
    "jax": ["jax", "jaxlib=*=cpu*"],
}

ROOT_FLAGS = ["--allow-run-as-root"] if os.geteuid() == 0 else []
MPIRUN = [
    *["mpirun.openmpi", *ROOT_FLAGS, "-n", str(CORES)],
    *["--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"],
]


def keep_to_two_cores():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])


def environment(threads, extra):
    # These two would hold OpenBLAS to an older, slower kernel.
    pinned = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    variables = {name: value for name, value in os.environ.items() if name not in pinned}
    if threads:
        for library in ("OMP", "OPENBLAS", "MKL"):
            variables[f"{library}_NUM_THREADS"] = str(threads)
    # Huge pages for PyTorch, without which Heat is several times slower.
    return variables | {"THP_MEM_ALLOC_ENABLE": "1"} | extra


def python(env, ranks):
    """Returns the words that start the environment's Python, installing it first if need be."""
    # The tests use this one too.
    prefix = (CACHE if env == "formats" else PEERS) / env
    if not (prefix / "bin" / "python").exists():
        create = ["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *PACKAGES[env]]
        subprocess.run(create, check=True, stdout=sys.stderr)
    words = [prefix / "bin" / "python"]
    if env != "heat":
        return words
    # Open MPI 5 cannot be held to loopback by a flag, so it gets a network with nothing else.
    isolate = ["unshare", "-n" if ROOT_FLAGS else "-rn", "sh", "-c", 'ip link set lo up && exec "$@"']
    launcher = [prefix / "bin" / "mpirun", "--allow-run-as-root", "-n", str(ranks)]
    return [*isolate, "sh", *(launcher if ranks > 1 else []), *words]


def c_program(source, *libraries):
    """Compiles an MPI program if it changed, and returns the words that run it at two ranks."""
    binary = SCRATCH / Path(source).stem
    inputs = [Path(source), *Path(source).parent.glob("*.h")]
    if not binary.exists() or binary.stat().st_mtime < max(p.stat().st_mtime for p in inputs):
        subprocess.run(["mpicc.openmpi", "-O3", "-march=native", "-o", binary, source, *libraries], check=True)
    return [*MPIRUN, binary]
