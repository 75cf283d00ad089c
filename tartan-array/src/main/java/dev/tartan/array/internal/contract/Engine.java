package dev.tartan.array.internal.contract;

/** One way to run a job on the calling thread. */
interface Engine {
  /** A rough estimate, good only for choosing among the engines. */
  double cycles();

  void run();
}
