"""From cached DataFrames to a result on two executor processes, beside Spark's MLlib."""

import functools
import os
import subprocess
import sys

from harness.suite import ROOT, SCRATCH, Suite

MODULE = ROOT / "tartan-spark"
FIND_JDK = ROOT / "tartan-cli" / "src" / "main" / "sh" / "find-jdk"
WITH_JDK = ["bash", "-c", '. "$0" && PATH=$JAVA_HOME/bin:$PATH exec "$@"', FIND_JDK]

suite = Suite(None)
suite.case("product 4096", at_most=0.33, tartan=["tartan-spark"])
suite.case("pca 500000x200", at_most=0.33, tartan=["tartan-spark"])


@functools.cache
def class_path():
    if "TARTAN_SPARK_CLASSPATH" in os.environ:
        return os.environ["TARTAN_SPARK_CLASSPATH"]
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"
    build = ["mvn", "-q", "-pl", MODULE.name, "-am", "test-compile", goal]
    listing = "target/classpath.txt"
    subprocess.run([*WITH_JDK, *build, f"-Dmdep.outputFile={listing}"], cwd=ROOT, check=True, stdout=sys.stderr)
    return f"{MODULE}/target/test-classes:{MODULE}/target/classes:{(MODULE / listing).read_text()}"


def turn(case, side):
    program = ["java", "-cp", class_path(), "dev.tartan.spark.SparkBench"]
    return [*WITH_JDK, *program, SCRATCH / "spark", case.split()[0], side]


@suite.command("tartan-spark")
def tartan(case):
    return turn(case, "tartan")


@suite.command("mllib")
def mllib(case):
    return turn(case, "mllib")
