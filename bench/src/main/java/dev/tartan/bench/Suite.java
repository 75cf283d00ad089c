package dev.tartan.bench;

import dev.tartan.World;
import java.nio.file.Path;

/** Tartan's side of one file in {@code bench/suites}. One instance serves every turn. */
interface Suite {
  /** Builds the inputs of the case {@code name} and calls {@code watch.measure} once. */
  void run(World world, String name, Stopwatch watch) throws Exception;

  /** Returns a file of the public data sets beside the checkout. */
  static Path data(String relative) {
    return Path.of(System.getenv("TARTAN_ROOT"), "../shared/data", relative);
  }

  /** Returns a file in the folder that the suite's sides share. */
  static Path scratch(String name) {
    return Path.of(System.getenv("TARTAN_ROOT"), "bench/target", name);
  }
}
