package dev.tartan.bench;

import static dev.tartan.array.DType.FLOAT64;
import static java.util.Objects.requireNonNull;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** Whole programs. The sizes are those of suites/programs.py. */
final class ProgramsBench implements Suite {
  private static final int SAMPLES = 100_000;
  private static final int FEATURES = 32;
  private static final int CLUSTERS = 8;
  private static final int LLOYD_STEPS = 20;
  private static final long CG_UNKNOWNS = 40_000;
  private static final int CG_STEPS = 5_000;

  private final Map<String, Example> examples = new HashMap<>();

  @Override
  public void run(World world, String name, Stopwatch watch) throws Exception {
    switch (name) {
      case "ccsd" -> coupledCluster(world, watch);
      case "k-means" -> kMeans(world, watch);
      case "cg" -> conjugateGradients(world, watch);
      default -> throw new IllegalArgumentException(name);
    }
  }

  private Example example(World world, String name) throws Exception {
    if (!examples.containsKey(name)) {
      examples.put(name, Example.compile(name, world.rank()));
    }
    return requireNonNull(examples.get(name));
  }

  private void coupledCluster(World world, Stopwatch watch) throws Exception {
    Example program = example(world, "CoupledCluster");
    Object molecule = program.call("read", world, Suite.data("chem/h2o_dzp"));
    watch.measure(
        () -> program.call("energies", molecule, 10, /* tiled */ false),
        energies -> (double) Example.call(energies, "ccsd", new Object[0]));
  }

  private void kMeans(World world, Stopwatch watch) throws Exception {
    Example program = example(world, "KMeansPca");
    Tensor counting = world.split(0).arange((long) SAMPLES * FEATURES).astype(FLOAT64);
    Tensor table =
        Elementwise.remainder(Elementwise.square(counting), 1_000_003)
            .div(1_000_003)
            .reshape(SAMPLES, FEATURES);
    Tensor start = Indexing.get(table, Index.to(CLUSTERS)).replicate();
    watch.measure(
        () -> (Tensor) program.call("kMeans", table, start, LLOYD_STEPS),
        centres -> Linalg.norm(centres).toDouble());
  }

  /** A banded system whose condition keeps it from converging within the steps. */
  private static void conjugateGradients(World world, Stopwatch watch) throws Exception {
    long[] offsets = {-2, -1, 0, 1, 2};
    double[] bands = {-0.5, -1, 3, -1, -0.5};
    long[] entries =
        LongStream.range(0, world.rank() == 0 ? 5 * CG_UNKNOWNS : 0)
            .filter(at -> Long.compareUnsigned(at / 5 + offsets[(int) (at % 5)], CG_UNKNOWNS) < 0)
            .toArray();
    long[][] coordinates = {
      LongStream.of(entries).map(at -> at / 5).toArray(),
      LongStream.of(entries).map(at -> at / 5 + offsets[(int) (at % 5)]).toArray()
    };
    double[] values = LongStream.of(entries).mapToDouble(at -> bands[(int) (at % 5)]).toArray();
    Tensor a =
        Sparse.fromCoordinates(world, new long[] {CG_UNKNOWNS, CG_UNKNOWNS}, coordinates, values);
    Tensor b = world.ones(FLOAT64, CG_UNKNOWNS);
    watch.measure(() -> Krylov.cg(a, b, 0, CG_STEPS), solution -> solution.x().sum().toDouble());
  }
}
