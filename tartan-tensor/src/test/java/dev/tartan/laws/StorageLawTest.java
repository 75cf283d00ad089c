package dev.tartan.laws;

import dev.tartan.Elementwise;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operand;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.Operation.Trait;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Outcome.Slack;
import dev.tartan.catalogue.SpecialValues;
import dev.tartan.catalogue.SpecialValues.Twins;
import dev.tartan.catalogue.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Law 2: sparse operands give what dense ones give, or a refusal that names toDense. */
class StorageLawTest {
  private static final List<DType> TYPES = List.of(DType.values());

  /** Zero is the commonest fill, and the only one that most products take. */
  private static final int EXTRA_ZERO_FILLS = 2;

  private final Sweep sweep = new Sweep("law 2");

  @Test
  void storageChangesOnlyTheSignOfZero() {
    for (Operation operation : Catalogue.ALL) {
      if (!operation.traits().contains(Trait.SHOWS_STORAGE)) {
        sweep.run(operation.name(), 1, world -> check(operation, world, TYPES));
        // On a mesh of two axes, only some groups of ranks fold again at another scale.
        int ranks = operation.name().matches("Reductions.*axis.*|Linalg.*orm.*") ? 4 : 2;
        sweep.run(
            operation.name(), ranks, world -> check(operation, world, List.of(DType.FLOAT64)));
      }
    }
    sweep.assertNoFaults();
  }

  /**
   * Tries every fill of every type or, for a sample, a third of FLOAT64's and one of each other's.
   */
  private void check(Operation operation, World world, List<DType> types) {
    SplittableRandom seeds =
        new SplittableRandom(operation.name().hashCode() + (long) world.size());
    boolean thorough = Sweep.THOROUGH || operation.method().matches("Reductions.*(sum|prod)");
    for (DType dtype : types) {
      SpecialValues values = new SpecialValues(dtype);
      int period = dtype == DType.FLOAT64 ? 3 : values.fills() + EXTRA_ZERO_FILLS;
      int sampled = seeds.nextInt(period);
      for (int trial = 0; trial < values.fills() + EXTRA_ZERO_FILLS; trial++) {
        SplittableRandom random = seeds.split();
        if (thorough || trial % period == sampled) {
          compare(operation, world, values, Math.max(0, trial - EXTRA_ZERO_FILLS), random);
        }
      }
    }
  }

  /** One operand has the given type and fill; the others may differ in both, or be dense. */
  private void compare(
      Operation operation, World world, SpecialValues values, int fill, SplittableRandom random) {
    List<Tensor> dense = new ArrayList<>();
    List<Tensor> stored = new ArrayList<>();
    int leader = random.nextInt(operation.operands().size());
    Spread plain = random.nextBoolean() ? Spread.ROWS : Spread.COLUMNS;
    Spread spread = world.size() == 4 ? Spread.TILES : plain;
    for (Operand operand : operation.operands()) {
      boolean leads = dense.size() == leader;
      SpecialValues own =
          leads || random.nextInt(4) > 0
              ? values
              : new SpecialValues(TYPES.get(random.nextInt(TYPES.size())));
      int ownFill =
          leads || random.nextBoolean() ? fill % own.fills() : random.nextInt(own.fills());
      Twins twins = own.make(operand, ownFill, spread, dense.size(), world, random);
      dense.add(twins.dense());
      stored.add(leads || random.nextInt(3) > 0 ? twins.sparse() : twins.dense());
    }
    Outcome actual = Outcome.of(() -> operation.apply(stored));
    if (actual
        .refusal()
        .filter(e -> String.valueOf(e.getMessage()).contains("toDense"))
        .isEmpty()) {
      Slack slack = slack(operation);
      Optional<String> fault =
          actual.differenceFrom(
              Outcome.of(() -> operation.apply(dense)),
              slack,
              cancellation(operation, dense.getFirst()));
      sweep.note(
          operation.name(), stored, fault.map(text -> text + ", with shards " + shards(dense)));
    }
  }

  private static Slack slack(Operation operation) {
    if (operation.traits().contains(Trait.MULTIPLIES)) {
      return Slack.PRODUCTS;
    }
    return operation.method().endsWith("prod") ? Slack.MODULUS : Slack.ELEMENTWISE;
  }

  /** The rounding error that is left where large terms cancel: a few last places of the largest. */
  private static double cancellation(Operation operation, Tensor x) {
    boolean spreads = operation.method().matches(".*(var|std)");
    if (!spreads && !(operation.method().endsWith("mean") && x.dtype() == DType.INT64)) {
      return 0;
    }
    double[] sizes = Elementwise.abs(x.astype(DType.COMPLEX128)).toDoubleArray();
    double largest = Arrays.stream(sizes).filter(Double::isFinite).max().orElse(0);
    double error =
        8 * largest * (x.dtype().realType() == DType.FLOAT32 ? Math.ulp(1f) : Math.ulp(1.0));
    return operation.method().endsWith("var") ? error * error : error;
  }

  private static Object shards(List<Tensor> dense) {
    return dense.stream()
        .map(x -> TensorData.format(World.local().of(x.local())).replaceAll("\\s+", " "))
        .toList();
  }
}
