package dev.tartan.linalg.internal;

/** Indices dealt out to ranks in blocks: block k goes to rank {@code k % ranks}. */
public record Cycle(int extent, int block, int ranks) {
  int blocks() {
    return Math.ceilDiv(extent, block);
  }

  int owner(int k) {
    return k % ranks;
  }

  int ownerOfIndex(int index) {
    return owner(index / block);
  }

  int start(int k) {
    return (int) Math.min(extent, (long) k * block);
  }

  int width(int k) {
    return start(k + 1) - start(k);
  }

  /** Counts a rank's indices below {@code index}. For one of its own, that is the local index. */
  int before(int index, int rank) {
    int k = index / block;
    int whole = (k + ranks - 1 - rank) / ranks * block;
    return owner(k) == rank ? whole + index % block : whole;
  }

  int count(int rank) {
    return before(extent, rank);
  }

  int global(int local, int rank) {
    return (local / block * ranks + rank) * block + local % block;
  }

  /** Returns where the local indices from {@code local} stop being neighbours in the whole. */
  int runEnd(int local, int limit) {
    return ranks == 1 ? limit : Math.min(limit, (local / block + 1) * block);
  }

  Cycle withExtent(int newExtent) {
    return new Cycle(newExtent, block, ranks);
  }
}
