package dev.tartan.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.reduce.Folds;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.RankPeers;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Lists;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.RankGroups;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The folds of which each rank has only its own part so far. Small ones share one collective. */
final class Partials {
  /** Up to this many bytes from all ranks together, it is quickest to gather the parts. */
  private static final long GATHERED_BYTES = 1 << 18;

  private static final int ALIGNMENT = 16;

  private record Part(Recorded value, DenseShard shard, Fold fold, Distribution space) {
    long paddedBytes() {
      return Math.ceilDiv((long) shard.weight(), ALIGNMENT) * ALIGNMENT;
    }
  }

  private record Group(RankWorld world, Mesh mesh, List<Integer> meshAxes) {}

  private final List<Part> waiting = new ArrayList<>();

  void add(Recorded value, DenseShard shard, Fold fold, Distribution space) {
    waiting.add(new Part(value, shard, fold, space));
  }

  boolean holdsAny(List<Recorded> values) {
    return !waiting.isEmpty() && waiting.stream().anyMatch(part -> values.contains(part.value));
  }

  /** Combines all parts in place. Collective. */
  void finish(Run run) {
    Map<Group, List<Part>> groups = new LinkedHashMap<>();
    for (Part part : waiting) {
      int[] meshAxes = Distributions.meshAxesOf(part.space, Lists.ints(part.fold.axes()));
      groups
          .computeIfAbsent(
              new Group(part.shard.world(), part.space.mesh(), Lists.of(meshAxes)),
              _ -> new ArrayList<>())
          .add(part);
    }
    waiting.clear();
    groups.forEach(
        (group, parts) -> {
          long ranks = RankGroups.along(group.mesh, Lists.ints(group.meshAxes)).size();
          Map<Boolean, List<Part>> bySize =
              parts.stream()
                  .collect(
                      Collectors.partitioningBy(
                          part -> part.paddedBytes() * ranks * parts.size() <= GATHERED_BYTES));
          List<Part> small = requireNonNull(bySize.get(true));
          run.perform(
              () ->
                  Operation.run(
                      group.world,
                      List.of(),
                      () -> {
                        if (small.size() > 1) {
                          gather(group, small);
                        }
                        (small.size() > 1 ? requireNonNull(bySize.get(false)) : parts)
                            .forEach(Partials::combine);
                        return List.of();
                      }));
        });
  }

  private static void combine(Part part) {
    Strided array = part.shard.array();
    RankPeers peers = new RankPeers(part.shard.world(), part.space, Lists.ints(part.fold.axes()));
    array.copyFrom(peers.combine(part.fold.kind().combiner(), array.contiguous()));
  }

  /** Every rank folds all parts in the same order, and so gets the same bits. */
  private static void gather(Group group, List<Part> parts) {
    long bytes = parts.stream().mapToLong(Part::paddedBytes).sum();
    Strided own = Strided.zeros(DType.INT8, 1, bytes);
    long at = 0;
    for (Part part : parts) {
      rows(own, at, part.shard.array()).copyFrom(part.shard.array());
      at += part.paddedBytes();
    }
    Strided all =
        MeshComms.along(group.world, group.mesh, Lists.ints(group.meshAxes)).allGather(own);
    at = 0;
    for (Part part : parts) {
      Strided array = part.shard.array();
      array.copyFrom(Folds.fold(part.fold.kind().combiner(), rows(all, at, array), 0).select(0, 0));
      at += part.paddedBytes();
    }
  }

  /** Views, in each row of bytes, an array like the model that starts at the same byte. */
  private static Strided rows(Strided bytes, long at, Strided model) {
    int size = model.dtype().byteSize();
    long[] strides =
        Axes.splice(Strides.rowMajor(model.shape()).strides(), 0, 0, bytes.extent(1) / size);
    return bytes.view(
        model.dtype(),
        Strides.of(Axes.splice(model.shape(), 0, 0, bytes.extent(0)), strides, at / size));
  }
}
