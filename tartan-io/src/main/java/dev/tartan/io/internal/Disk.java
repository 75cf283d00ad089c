package dev.tartan.io.internal;

import java.nio.file.Path;
import java.util.Arrays;

/** Checks on the file system that is written to. */
public final class Disk {
  private Disk() {}

  /** Refuses, before writing, what the disk cannot take. Collective. */
  public static void requireRoom(FileJob job, Path path, long[] shape, double bytesEach) {
    double needed = Arrays.stream(shape).asDoubleStream().reduce(bytesEach, (a, b) -> a * b);
    requireBytes(job, path, shape, needed);
  }

  /** As {@link #requireRoom}, for a file whose largest array has that shape. Collective. */
  public static void requireBytes(FileJob job, Path path, long[] shape, double bytes) {
    job.onRoot(() -> Output.requireRoom(path, shape, bytes));
  }
}
