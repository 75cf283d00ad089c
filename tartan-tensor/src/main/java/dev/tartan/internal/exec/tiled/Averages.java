package dev.tartan.internal.exec.tiled;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Symmetry;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes a tensor symmetric by averaging it over a group of mirrors. Collective. */
public final class Averages {
  private Averages() {}

  /** Returns the average of a dense or tiled tensor, which keeps what structure it can. */
  public static TiledShard over(Shard x, Symmetry group) {
    Structure structure =
        x instanceof TiledShard tiled
            ? tiled.structure()
            : Structure.full(Arrays.stream(x.shape()).mapToObj(Segments::ofSizes).toList());
    return within(x, group, structure.averagedOver(group));
  }

  /** Returns those tiles of the average that a structure stores. */
  public static TiledShard within(Shard x, Symmetry group, Structure structure) {
    Tiling tiling = Tiling.balanced(structure, x.world().size());
    List<Mirror> distinct = distinct(x, group);
    TiledShard sum = Retiling.copied(x, tiling);
    for (Mirror mirror : distinct.subList(1, distinct.size())) {
      try (MemoryScope _ = MemoryScope.open()) {
        Value turned =
            x instanceof TiledShard tiled
                ? tiled.transposed(mirror.order())
                : DenseShard.of(x).transposed(mirror.order());
        Strided term = Retiling.to(turned, tiling).flat();
        Ufunc.applyInto(
            sum.flat(),
            mirror.negates() ? Op.SUBTRACT : Op.ADD,
            sum.flat(),
            mirror.conjugates() ? Ufunc.apply(Op.CONJ, term) : term);
      }
    }
    if (distinct.size() > 1) {
      Ufunc.applyInto(
          sum.flat(), Op.DIVIDE, sum.flat(), Strided.scalar(sum.dtype(), (double) distinct.size()));
    }
    return sum.imposeSymmetry();
  }

  /** Returns one of each set of mirrors that give the same tensor, the identity first. */
  private static List<Mirror> distinct(Shard x, Symmetry group) {
    Symmetry own =
        x instanceof TiledShard tiled ? tiled.structure().symmetry() : Symmetry.none(x.ndim());
    List<Mirror> idle = own.mirrors().stream().filter(group::contains).toList();
    Set<Mirror> seen = new HashSet<>();
    List<Mirror> distinct = new ArrayList<>();
    for (Mirror mirror : group.mirrors()) {
      if (!seen.contains(mirror)) {
        distinct.add(mirror);
        idle.forEach(each -> seen.add(each.then(mirror)));
      }
    }
    return distinct;
  }
}
