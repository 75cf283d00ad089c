package dev.tartan.layout.internal;

import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The groups of ranks that differ only on some mesh axes. Members are numbered in row-major order
 * of those axes as given, so a member's number is the part it holds of an axis cut over them.
 */
public record RankGroups(Mesh mesh, Placement numbering) {
  /** The groups along these mesh axes; with none, every rank is alone. */
  public static RankGroups along(Mesh mesh, int... meshAxes) {
    return new RankGroups(mesh, Placement.blocks(mesh, 0, meshAxes));
  }

  /** The number of ranks in each group. */
  public int size() {
    return numbering.parts();
  }

  /** The mesh axes along which a group extends. */
  public int[] meshAxes() {
    return numbering.meshAxes();
  }

  /** The names of those mesh axes. */
  public List<String> names() {
    return Arrays.stream(meshAxes()).mapToObj(mesh.names()::get).toList();
  }

  /** A rank's number within its group. */
  public int member(int rank) {
    return numbering.partOfRank(rank);
  }

  /** The lowest rank of a rank's group. */
  public int leader(int rank) {
    return numbering.rankOfPart(0, rank);
  }

  /** The ranks of a rank's group, by member number. */
  public int[] members(int rank) {
    return IntStream.range(0, size()).map(member -> numbering.rankOfPart(member, rank)).toArray();
  }
}
