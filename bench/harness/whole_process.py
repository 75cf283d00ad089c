"""Times a command's second start, to its exit, and prints the line that the harness reads.

With `--checksum`, the command prints one number, on which the sides must agree. With `--again`, it
has had its first start.
"""

import argparse
import resource
import subprocess
import time

parser = argparse.ArgumentParser()
parser.add_argument("--checksum", action="store_true")
parser.add_argument("--again", action="store_true")
parser.add_argument("command", nargs=argparse.REMAINDER)
options = parser.parse_args()


def run():
    start = time.perf_counter()
    output = subprocess.check_output(options.command)
    return time.perf_counter() - start, float(output) if options.checksum else 0


first, checksum = run()
seconds, checksum = (first, checksum) if options.again else run()
print("result", seconds, first, checksum, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
