package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.exec.tiled.Averages;
import dev.tartan.internal.exec.tiled.EntryAssembly;
import dev.tartan.internal.exec.tiled.Retiling;
import dev.tartan.internal.exec.tiled.Tabulating;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.TilesNotRecorded;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.Blueprint;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Symmetry;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Makes tiled tensors. All of it is collective. */
public final class TiledFactory {
  private TiledFactory() {}

  /** Returns the share of the largest entry by which images may differ, unless the user says. */
  public static double defaultTolerance(DType dtype) {
    return dtype.realType() == DType.FLOAT64 ? 1e-10 : dtype.realType() == DType.FLOAT32 ? 1e-5 : 0;
  }

  public static Value checked(Blueprint blueprint, Value x, double tolerance) {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException("the tolerance must not be negative, but is " + tolerance);
    }
    Structure structure = structure(blueprint, x, "Tiled.from");
    return rule(
        "Tiled.from",
        structure,
        x,
        in -> {
          TiledShard tiled =
              Retiling.copied(in, Tiling.balanced(structure, in.world().size())).imposeSymmetry();
          boolean exact = TiledCheck.requireClose(tiled, in, tolerance) == 0;
          return exact || !in.dtype().realType().isFloating()
              ? tiled
              : Averages.within(in, structure.symmetry(), structure);
        });
  }

  public static Value projected(Blueprint blueprint, Value given) {
    Value x = blueprint.generators().isEmpty() ? given : inexact(given);
    Structure structure = structure(blueprint, x, "Tiled.project");
    return projected(structure, x);
  }

  private static Value projected(Structure structure, Value x) {
    return rule(
        "Tiled.project", structure, x, in -> Averages.within(in, structure.symmetry(), structure));
  }

  /** Projects a value onto an operation's structure or symmetry. That is its own adjoint. */
  public static Value projectLike(Opaque opaque, Value x) {
    Object setting = opaque.settings().getFirst();
    return setting instanceof Structure structure
        ? projected(structure, x)
        : rule(opaque.name(), setting, x, in -> Averages.over(in, (Symmetry) setting));
  }

  /** Returns the average over all orders of some axes, each with its sign if {@code negates}. */
  public static Value averaged(Value given, int[] axes, boolean negates) {
    String name = negates ? "antisymmetrize" : "symmetrize";
    List<Mirror> mirrors = Mirror.among(given.ndim(), Axes.distinct(axes, given.ndim()), negates);
    mirrors.forEach(mirror -> mirror.requireFits(given.shape()));
    Symmetry group = Symmetry.generatedBy(given.ndim(), mirrors);
    return rule(name, group, inexact(notSparse(given, name)), in -> Averages.over(in, group));
  }

  private static Value inexact(Value x) {
    return x.dtype().realType().isFloating() ? x : x.astype(DType.FLOAT64);
  }

  public static Value fromUnique(Blueprint blueprint, Value values) {
    if (Require.dense(values, "Tiled.fromUnique").ndim() != 1) {
      throw new IllegalArgumentException(
          "the unique entries must be a vector, not of shape " + Axes.format(values.shape()));
    }
    Structure structure = structure(blueprint, values.dtype());
    return rule(
        "Tiled.fromUnique",
        structure,
        values,
        in -> EntryAssembly.fromUnique(DenseShard.of(in), structure));
  }

  public static Value fromEntries(Blueprint blueprint, Value entries) {
    requireShape(blueprint, Require.sparse(entries, "Tiled.fromEntries"));
    Structure structure = structure(blueprint, entries.dtype());
    return rule(
        "Tiled.fromEntries",
        structure,
        entries,
        in -> {
          if (!in.fill().isZero()) {
            throw new IllegalArgumentException(
                "Tiled.fromEntries needs a fill of zero, not " + in.fill());
          }
          return EntryAssembly.fromEntries((SparseShard) in, structure);
        });
  }

  public static Value fromFunction(
      Blueprint blueprint, RankWorld world, List<ToDoubleFunction<long[]>> parts) {
    Structure structure = blueprint.structure(parts.size() > 1);
    return made(world, () -> Tabulating.of(world, structure, parts));
  }

  public static Value zeros(Blueprint blueprint, RankWorld world, DType dtype) {
    Tiling tiling = Tiling.balanced(structure(blueprint, dtype), world.size());
    return made(world, () -> TiledShard.zeros(world, tiling, dtype));
  }

  private static Structure structure(Blueprint blueprint, Value x, String name) {
    requireShape(blueprint, notSparse(x, name));
    return structure(blueprint, x.dtype());
  }

  private static Structure structure(Blueprint blueprint, DType dtype) {
    if ((dtype == DType.BOOL || dtype == DType.UINT8)
        && blueprint.generators().stream().anyMatch(Mirror::negates)) {
      throw new IllegalArgumentException(
          "an antisymmetric tensor needs a signed type, not " + dtype);
    }
    return blueprint.structure(dtype.isComplex());
  }

  private static void requireShape(Blueprint blueprint, Value x) {
    if (!Arrays.equals(blueprint.shape(), x.shape())) {
      throw new IllegalArgumentException(
          "the structure has shape %s, but the tensor has shape %s"
              .formatted(Axes.format(blueprint.shape()), Axes.format(x.shape())));
    }
  }

  private static Value notSparse(Value x, String name) {
    return x.isTiled() ? x : Require.dense(x, name);
  }

  private static Value rule(String name, Object setting, Value x, Function<Shard, Value> body) {
    refuseRecording();
    return Opaque.one(name, List.of(setting), null, in -> body.apply((Shard) in.getFirst()), x);
  }

  private static Value made(RankWorld world, Supplier<Value> body) {
    refuseRecording();
    return Operation.run(world, List.of(), body);
  }

  private static void refuseRecording() {
    if (Interpreters.defers()) {
      throw new TilesNotRecorded();
    }
  }
}
