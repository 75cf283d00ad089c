"""Times a command from start to exit, and prints the line that the harness reads."""

import resource
import subprocess
import sys
import time


def seconds():
    start = time.perf_counter()
    subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


first = seconds()
print("result", seconds(), first, 0, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
