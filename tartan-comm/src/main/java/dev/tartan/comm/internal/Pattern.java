package dev.tartan.comm.internal;

/** The kinds of exchange. */
enum Pattern {
  GATHER("gather"),
  ALL_GATHER("allGather"),
  SCATTER("scatter"),
  ALL_TO_ALL("allToAll"),
  NEIGHBOR_ALL_TO_ALL("neighborAllToAll"),
  NEIGHBOR_ALL_GATHER("neighborAllGather"),
  SPARSE_ALL_TO_ALL("sparseAllToAll");

  private final String operation;

  Pattern(String operation) {
    this.operation = operation;
  }

  String operation() {
    return operation;
  }

  /** Whether every destination gets the same rows. */
  boolean replicates() {
    return this == GATHER || this == ALL_GATHER || this == NEIGHBOR_ALL_GATHER;
  }

  /** Whether a rank has few partners, so that a step involving all ranks would set the cost. */
  boolean followsEdges() {
    return this == NEIGHBOR_ALL_TO_ALL || this == NEIGHBOR_ALL_GATHER;
  }

  /** Whether the receivers learn their counts from the senders even if they gave them. */
  boolean alwaysTellsCounts() {
    return this == GATHER || this == SCATTER || this == SPARSE_ALL_TO_ALL;
  }
}
