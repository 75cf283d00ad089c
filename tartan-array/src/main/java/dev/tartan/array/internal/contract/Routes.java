package dev.tartan.array.internal.contract;

/** Sends a job whose arrays share one type to the engine that suits its shape. */
final class Routes {
  /** Up to this many multiplications, choosing would take longer than computing. */
  static final long TINY_WORK = 1024;

  private Routes() {}

  static void run(Job job) {
    if (job.work() <= TINY_WORK) {
      LoopNest.runTiny(job);
    } else if (!runOnBlas(job)) {
      LoopNest loops = LoopNest.of(job);
      PackedProduct packed = PackedProduct.of(job);
      if (packed.cycles() < loops.cycles()) {
        packed.run();
      } else {
        loops.run();
      }
    }
  }

  /** Runs the job if OpenBLAS can take it as it lies, and says whether it did. */
  static boolean runOnBlas(Job job) {
    if (Boolean.getBoolean("t.noblas")) return false;
    BlasProduct product = BlasProduct.find(job);
    if (product != null) {
      product.run();
    }
    return product != null;
  }
}
