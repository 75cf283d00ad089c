package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.Raw;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@link LoopProgram} that is planned for one shape and one layout of each array. Threads may
 * share it. Its results depend neither on their number, nor on what has been compiled.
 */
public final class BoundLoop {
  private final int arrays;
  private final Extras.Entry[] extras;
  private final long extraBytes;
  private final Pass[] passes;

  BoundLoop(int arrays, Extras extras, List<Pass> passes) {
    this.arrays = arrays;
    this.extras = extras.entries.toArray(new Extras.Entry[0]);
    this.extraBytes = extras.bytes;
    this.passes = passes.toArray(new Pass[0]);
  }

  /**
   * Runs the loop, on this rank's threads if it is large.
   *
   * @param addresses of the first element of each input, and then of each output; the caller keeps
   *     the arrays reachable
   */
  public void run(long[] addresses) {
    if (addresses.length != arrays) {
      throw new IllegalArgumentException("the loop has " + arrays + " inputs and outputs");
    }
    if (extras.length == 0) {
      runPasses(addresses);
      return;
    }
    try (Workspace workspace = Workspace.acquire(arrays + extras.length, extraBytes)) {
      long[] all = workspace.words;
      System.arraycopy(addresses, 0, all, 0, arrays);
      for (int i = 0; i < extras.length; i++) {
        long address = workspace.address + extras[i].offset();
        all[arrays + i] = address;
        if (extras[i].constant() instanceof Step.Constant(long low, long high)) {
          Raw.setLong(address, low);
          Raw.setLong(address + Long.BYTES, high);
        }
      }
      runPasses(all);
    }
  }

  /** Returns the bytes that a run borrows, besides a few tiles for each thread. */
  public long temporaryBytes() {
    long partial = 0;
    for (Pass pass : passes) {
      partial = Math.max(partial, pass.partialBytes());
    }
    return extraBytes + partial;
  }

  /** Returns how often a run walks its space, or a part of it. */
  public int passes() {
    return passes.length;
  }

  List<Stage> stages() {
    List<Stage> stages = new ArrayList<>();
    for (Pass pass : passes) {
      stages.addAll(pass.stages());
    }
    return stages;
  }

  private void runPasses(long[] addresses) {
    for (Pass pass : passes) {
      pass.run(addresses);
    }
  }
}
