"""Times a command's second start, to its exit, and prints the line that the harness reads.

After `--checksum`, the command prints one number, on which the sides must agree.
"""

import resource
import subprocess
import sys
import time

checked = sys.argv[1] == "--checksum"


def run():
    start = time.perf_counter()
    output = subprocess.check_output(sys.argv[1 + checked :])
    return time.perf_counter() - start, float(output) if checked else 0


first, _ = run()
seconds, checksum = run()
print("result", seconds, first, checksum, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
