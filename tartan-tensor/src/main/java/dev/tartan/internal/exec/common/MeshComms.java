package dev.tartan.internal.exec.common;

import dev.tartan.comm.Communicator;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.RankGroups;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A world's communicators along mesh axes. Each is made collectively on first use, then kept. */
public final class MeshComms implements RankWorld.Resource {
  /** A digit of the rank number. Equal digits give equal groups, whatever the meshes' names. */
  private record Digit(int stride, int size) {}

  private final Map<List<Digit>, Communicator> made = new LinkedHashMap<>();

  private MeshComms() {}

  /** The ranks that differ from this one only on these axes, numbered in their row-major order. */
  public static Communicator along(RankWorld world, Mesh mesh, int... meshAxes) {
    return of(world, RankGroups.along(mesh, meshAxes));
  }

  /**
   * This rank's group, numbered as {@link RankGroups#member} does. It is a {@link RankWorld#meet}.
   */
  public static Communicator of(RankWorld world, RankGroups groups) {
    List<Digit> digits = digits(groups);
    Communicator all = world.meet();
    if (groups.size() == world.size() && digits.size() <= 1) {
      return all;
    }
    int rank = world.rank();
    return world
        .attachment(MeshComms.class, _ -> new MeshComms())
        .made
        .computeIfAbsent(digits, _ -> all.split(groups.leader(rank), groups.member(rank)));
  }

  private static List<Digit> digits(RankGroups groups) {
    List<Digit> digits = new ArrayList<>();
    for (int axis : groups.meshAxes()) {
      int stride = groups.mesh().stride(axis);
      int size = groups.mesh().size(axis);
      if (size > 1) {
        boolean continues = !digits.isEmpty() && digits.getLast().stride == stride * size;
        digits.add(new Digit(stride, continues ? digits.removeLast().size * size : size));
      }
    }
    return digits;
  }

  @Override
  public void close() {
    made.values().forEach(Communicator::close);
  }
}
