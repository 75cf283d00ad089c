package dev.tartan.laws;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Setting;
import dev.tartan.catalogue.Spread;
import dev.tartan.catalogue.Storage;
import dev.tartan.internal.exec.Placements;
import dev.tartan.internal.op.Interpreter;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a primitive infers of its results, and where they are forecast to lie, is what runs. */
class InferenceTest {
  /** These have no rule for a sparse operand. */
  private static final Set<String> DENSE_ONLY = Set.of("Create", "Scan", "Pad");

  private final Sweep sweep = new Sweep("inference");
  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  /** Runs each primitive, and compares. */
  private final class Checker implements Interpreter {
    private final String name;

    Checker(String name) {
      this.name = name;
    }

    @Override
    public List<Value> apply(Ranks world, Primitive primitive, List<Value> operands) {
      List<Value> results =
          Interpreters.under(null, () -> world.executor().apply(world, primitive, operands));
      boolean sparse = operands.stream().anyMatch(Value::isSparse);
      seen.add(primitive.getClass().getSimpleName() + (sparse ? " sparse" : " dense"));
      Optional<String> fault;
      try {
        fault = Interpreters.under(null, () -> compare(world, primitive, operands, results));
      } catch (RuntimeException refusal) {
        fault = Optional.of("it ran, but its forecast threw " + refusal);
      }
      sweep.note(name, primitive.name() + " of " + operands, fault);
      return results;
    }

    @Override
    public boolean defers() {
      return false;
    }
  }

  private static Optional<String> compare(
      Ranks world, Primitive primitive, List<Value> operands, List<Value> results) {
    List<TensorType> inferred = primitive.infer(operands.stream().map(Value::type).toList());
    boolean fits = inferred == null || inferred.size() == results.size();
    for (int i = 0; fits && inferred != null && i < results.size(); i++) {
      fits = describes(inferred.get(i), results.get(i).type());
    }
    Distribution forecast = Placements.of(world, primitive, operands);
    return fits && (forecast == null || forecast.equals(results.getFirst().distribution()))
        ? Optional.empty()
        : Optional.of("expected " + inferred + " as " + forecast + ", but got " + results);
  }

  private static boolean describes(TensorType inferred, TensorType actual) {
    Scalar fill = inferred.fill();
    return inferred.dtype() == actual.dtype()
        && inferred.extents().equals(actual.extents())
        && inferred.storage() == actual.storage()
        && (fill == null || (fill.dtype() == actual.dtype() && fill.sameNumber(actual.fill())));
  }

  @Test
  void everyPrimitiveOnEveryStorage() {
    for (Operation operation : Catalogue.ALL) {
      int ranks = 3 + Math.floorMod(operation.name().hashCode(), 2);
      sweep.run(operation.name(), ranks, world -> check(operation, world));
    }
    sweep.run(
        "visit",
        2,
        world -> {
          Tensor guest = World.local().arange(4);
          for (Tensor each : List.of(guest, guest.toSparse())) {
            Interpreters.under(new Checker("visit"), () -> world.split(0).arange(4).add(each));
          }
        });
    sweep.assertNoFaults();
    Set<String> missing = new TreeSet<>();
    kinds(Primitive.class)
        .forEach(
            kind -> {
              missing.add(kind + " dense");
              missing.add(kind + (DENSE_ONLY.contains(kind) ? " dense" : " sparse"));
            });
    missing.removeAll(seen);
    assertEquals(Set.of(), missing);
  }

  private void check(Operation operation, World world) {
    SplittableRandom random = new SplittableRandom(operation.name().hashCode());
    for (int round = 0; round < (Sweep.THOROUGH ? 3 : 1); round++) {
      for (Storage storage : Storage.values()) {
        DType any = Sweep.any(DType.values(), random);
        Spread spread = Sweep.any(Spread.values(), random);
        Setting setting = new Setting(random.nextBoolean() ? any : DType.FLOAT64, storage, spread);
        List<Tensor> operands = setting.operands(operation, world);
        Outcome _ =
            Outcome.of(
                () -> {
                  Interpreters.under(
                      new Checker(operation.name()), () -> operation.apply(operands));
                  return List.of();
                });
      }
    }
  }

  private static Stream<String> kinds(Class<?> type) {
    return type.isSealed()
        ? Arrays.stream(type.getPermittedSubclasses()).flatMap(InferenceTest::kinds)
        : Stream.of(type.getSimpleName());
  }
}
