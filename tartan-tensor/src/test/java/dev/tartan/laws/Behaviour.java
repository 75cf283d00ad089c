package dev.tartan.laws;

import static java.util.stream.Collectors.joining;

import dev.tartan.Elementwise;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Setting;
import dev.tartan.catalogue.Spread;
import dev.tartan.catalogue.Storage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Describes all that a user sees of an operation but its values, as rank 0 sees it. */
final class Behaviour {
  /** Stands before the count of collective calls, at the end of a description. */
  static final String COUNT = " #";

  private static final List<Spread> SPREADS =
      List.of(Spread.WHOLE, Spread.ROWS, Spread.COLUMNS, Spread.CROSSED, Spread.CYCLIC);

  private Behaviour() {}

  /** The descriptions by case, such as {@code int8} or {@code 3-sparse-rows}. */
  static Map<String, String> of(Operation operation) {
    Map<String, String> cases = new LinkedHashMap<>();
    World.run(
        1,
        world -> {
          for (DType dtype : DType.values()) {
            for (Storage storage : List.of(Storage.DENSE, Storage.SPARSE)) {
              Setting setting = new Setting(dtype, storage, Spread.WHOLE);
              String name = (storage == Storage.SPARSE ? "sparse-" : "") + dtype.numpyName();
              cases.put(name, describe(operation, setting, world, x -> x.dtype().numpyName()));
            }
          }
          place(operation, world, List.of(Spread.WHOLE, Spread.ROWS), cases);
        });
    World.run(
        3,
        world ->
            place(operation, world, SPREADS, world.rank() == 0 ? cases : new LinkedHashMap<>()));
    return cases;
  }

  private static void place(
      Operation operation, World world, List<Spread> spreads, Map<String, String> cases) {
    boolean several = operation.operands().size() > 1;
    for (Storage storage : Storage.values()) {
      for (Spread spread : spreads) {
        boolean usual = storage == Storage.DENSE || storage == Storage.SPARSE;
        if ((usual || spread == Spread.ROWS)
            && (several || (spread != Spread.CROSSED && storage != Storage.MIXED))) {
          Setting setting = new Setting(DType.FLOAT64, storage, spread);
          String name = (world.size() + "-" + storage + "-" + spread).toLowerCase(Locale.ROOT);
          cases.put(name, describe(operation, setting, world, Behaviour::layout));
        }
      }
    }
  }

  private static String describe(
      Operation operation, Setting setting, World world, Function<Tensor, String> aspect) {
    List<Tensor> operands = setting.operands(operation, world);
    long before = Collectives.made(world);
    Object result;
    try {
      result = operation.apply(operands);
    } catch (RuntimeException refusal) {
      result = refusal;
    }
    long calls = Collectives.made(world) - before;
    return Outcome.parts(result).stream().map(part -> describe(part, aspect)).collect(joining("; "))
        + (world.size() > 1 ? COUNT + calls : "");
  }

  private static String describe(Object part, Function<Tensor, String> aspect) {
    return switch (part) {
      case Tensor tensor -> aspect.apply(tensor);
      case NdArray array -> array.dtype().numpyName() + (array.isReadOnly() ? " view" : " array");
      case RuntimeException refusal ->
          refusal.getClass().getSimpleName()
              + ": "
              + String.valueOf(refusal.getMessage()).replace('\n', ' ');
      default -> "a value";
    };
  }

  private static String layout(Tensor tensor) {
    String usualMesh = " on (ranks=" + tensor.world().size() + ")";
    String layout = tensor.distribution().toString().replace(usualMesh, "");
    if (!tensor.isSparse()) {
      return layout;
    }
    Tensor real = tensor.dtype().isComplex() ? Elementwise.real(tensor) : tensor;
    return String.format(
        Locale.ROOT, "%s, %d entries, fill %.4g", layout, Sparse.nnz(tensor), real.fill() + 0.0);
  }
}
