package dev.tartan.layout.internal.tiles;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A structure with an owner for each stored tile. A rank keeps its tiles end to end, in order. */
public final class Tiling {
  private final Structure structure;
  private final int[] owners;
  private final long[] offsets;
  private final long[] held;
  private final int hash;

  public Tiling(Structure structure, int ranks, int[] owners) {
    this.structure = structure;
    this.owners = owners.clone();
    this.offsets = new long[owners.length];
    this.held = new long[ranks];
    for (int tile = 0; tile < owners.length; tile++) {
      offsets[tile] = held[owners[tile]];
      held[owners[tile]] = Math.addExact(offsets[tile], structure.size(tile));
    }
    this.hash = Objects.hash(structure, ranks, Arrays.hashCode(owners));
  }

  /** Gives each rank consecutive tiles, with about as many entries as the others. */
  public static Tiling balanced(Structure structure, int ranks) {
    double[] sizes = IntStream.range(0, structure.count()).mapToDouble(structure::size).toArray();
    return new Tiling(structure, ranks, shares(sizes, ranks));
  }

  /** Cuts a sequence into consecutive parts of about equal cost, and returns each item's part. */
  public static int[] shares(double[] costs, int parts) {
    double total = Arrays.stream(costs).sum();
    int[] shares = new int[costs.length];
    double before = 0;
    for (int i = 0; i < costs.length; i++) {
      shares[i] = Math.min(parts - 1, (int) ((before + costs[i] / 2) * parts / total));
      before += costs[i];
    }
    return shares;
  }

  public Structure structure() {
    return structure;
  }

  public int ranks() {
    return held.length;
  }

  public int owner(int tile) {
    return owners[tile];
  }

  /** Returns how many entries its owner keeps before a tile. */
  public long offset(int tile) {
    return offsets[tile];
  }

  /** Returns how many entries a rank keeps. */
  public long held(int rank) {
    return held[rank];
  }

  public long mostHeld() {
    return Arrays.stream(held).max().orElseThrow();
  }

  public long totalHeld() {
    return Arrays.stream(held).sum();
  }

  public int[] tilesOf(int rank) {
    return IntStream.range(0, owners.length).filter(tile -> owners[tile] == rank).toArray();
  }

  /** Returns whether the same tiles lie in the same places, whatever they stand for. */
  public boolean storesLike(Tiling other) {
    return structure.storesLike(other.structure) && Arrays.equals(owners, other.owners);
  }

  /** Returns the same owners for a structure that stores the same tiles. */
  public Tiling with(Structure other) {
    return other.equals(structure) ? this : new Tiling(other, ranks(), owners);
  }

  /** Returns the tiling of the transposed tensor, in which no entry changes its rank. */
  public Tiling transposed(int... order) {
    Structure turned = structure.transposed(order);
    Mirror back = new Mirror(order, false, false).inverse();
    int[] kept = new int[owners.length];
    Arrays.setAll(
        kept,
        tile ->
            owners[requireNonNull(structure.locate(back.image(turned.coordinates(tile)))).tile()]);
    return new Tiling(turned, ranks(), kept);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Tiling that
            && hash == that.hash
            && ranks() == that.ranks()
            && Arrays.equals(owners, that.owners)
            && structure.equals(that.structure));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
