package dev.tartan.gradients;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operand;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.Setting;
import dev.tartan.catalogue.Spread;
import dev.tartan.catalogue.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Every public operation has the gradient that central differences give, or is refused. */
class CatalogueGradientsTest {
  private static final Set<String> WITHOUT_DERIVATIVE =
      Set.of(
          "Einsum.over",
          "Elementwise.map",
          "Elementwise.mapBlocks",
          "Elementwise.nextafter",
          "Elementwise.zip",
          "Krylov.bicgstab",
          "Krylov.blockJacobi",
          "Krylov.eigsh",
          "Krylov.expmMultiply",
          "Krylov.gmres",
          "Krylov.lanczos",
          "Krylov.lobpcg",
          "Krylov.lsqr",
          "Krylov.svds",
          "Linalg.completeQr",
          "Linalg.fullSvd",
          "Layouts.halo",
          "Layouts.periodicHalo",
          "Layouts.toSubworld",
          "Layouts.toWorld",
          "Sorting.unique",
          "Sorting.uniqueAll",
          "Sorting.uniqueCounts",
          "Sorting.uniqueInverse",
          "Sorting.uniqueValues",
          "TensorData.gather",
          "TensorFactory.adoptLocal",
          "TensorFactory.fromLocal",
          "TensorFactory.fromRank",
          "TensorFactory.of",
          "Variable.add",
          "Variable.assign",
          "Variable.close",
          "Variable.of",
          "Variable.set",
          "Variable.snapshot");

  /**
   * Two steps solve nothing, a preconditioner is a constant, and FLOAT32 is too coarse. Each has a
   * test of its own. An array has no slope.
   */
  private static final Set<String> NOT_COMPARED =
      Set.of(
          "Krylov.cg",
          "Krylov.minres",
          "Krylov.jacobi",
          "Tensor.astype",
          "Gradients.stop",
          "TensorData.allGather");

  /** Each function has one of these within its domain. */
  private static final double[][] RANGES = {{-2, 2}, {0.1, 0.9}, {1.2, 2.5}};

  private final Map<String, Probe> probes = new TreeMap<>();
  private final Set<String> refused = new TreeSet<>();

  @Test
  void realFirstDerivatives() {
    collect(FLOAT64, false);
    assertRight(300, 4);
    refused.removeAll(WITHOUT_DERIVATIVE);
    refused.removeIf(name -> name.startsWith("RecordTensor."));
    assertEquals(Set.of(), refused);
  }

  @Test
  void complexFirstDerivatives() {
    collect(COMPLEX128, false);
    assertRight(200, 8);
  }

  @Test
  void throughSparseTensors() {
    collect(FLOAT64, true);
    assertRight(150, 8);
  }

  @Test
  void secondDerivatives() {
    collect(FLOAT64, false);
    collect(COMPLEX128, false);
    probes.replaceAll((_, probe) -> probe.ofGradient());
    assertRight(500, 32);
  }

  @Test
  void insideCompiled() {
    collect(FLOAT64, false);
    Probes.assertRight(probes, 16, Probe::faultWhenCompiled);
  }

  private void assertRight(int atLeast, int sample) {
    long sloped = probes.values().stream().filter(probe -> !probe.isFlat()).count();
    Probes.assertRight(probes, sample);
    assertTrue(sloped >= atLeast, "only " + sloped + " operations have a slope");
  }

  private void collect(DType dtype, boolean sparse) {
    for (Operation operation : Catalogue.ALL) {
      if (operation.operands().stream().anyMatch(Operand::takesAnyType)
          && !operation.traits().contains(Operation.Trait.SHOWS_LAYOUT)
          && !NOT_COMPARED.contains(operation.method())) {
        probe(operation, dtype, sparse)
            .filter(probe -> hasDerivative(operation, probe))
            .ifPresent(probe -> probes.put(operation + " " + dtype, probe));
      }
    }
  }

  private boolean hasDerivative(Operation operation, Probe probe) {
    try {
      Optional<String> _ = probe.fault(World.local(), Spread.WHOLE);
    } catch (RuntimeException e) {
      if (String.valueOf(e.getMessage()).contains("has no derivative")) {
        refused.add(operation.method());
        return false;
      }
    }
    return true;
  }

  /** Returns nothing if the operation does not take such operands. */
  private static Optional<Probe> probe(Operation operation, DType dtype, boolean sparse) {
    try {
      return Arrays.stream(RANGES)
          .map(
              range ->
                  new Probe(
                      in -> operation.apply(sparse ? thinned(operation, in) : in),
                      point(operation, dtype, range)))
          .filter(Probe::isFinite)
          .findFirst();
    } catch (IllegalArgumentException | UnsupportedOperationException _) {
      return Optional.empty();
    }
  }

  /** Random values have no ties, where there would be no derivative. */
  private static List<NdArray> point(Operation operation, DType dtype, double[] range) {
    List<NdArray> point = new ArrayList<>();
    for (Tensor x :
        new Setting(dtype, Storage.DENSE, Spread.WHOLE).operands(operation, World.local())) {
      Operand kind = operation.operands().get(point.size());
      if (kind.takesAnyValues()) {
        point.add(Probe.random(dtype, 7 + point.size(), range[0], range[1], x.shape()));
      } else if (kind == Operand.ASCENDING) {
        point.add(x.add(x.world().arange(x.size()).mul(0.1)).local());
      } else if (kind == Operand.SQUARE) {
        Tensor noise = World.local().of(Probe.random(FLOAT64, 3, 0, 0.1, x.shape()));
        point.add(x.add(noise.add(noise.transpose())).local());
      } else {
        point.add(x.local());
      }
    }
    return point;
  }

  /** Makes the first operand sparse, without a third of its elements. */
  private static List<Tensor> thinned(Operation operation, List<Tensor> operands) {
    Tensor x = operands.getFirst();
    Tensor kept = Elementwise.notEqual(Elementwise.remainder(x.world().arange(x.size()), 3), 1);
    List<Tensor> all = new ArrayList<>(operands);
    all.set(
        0,
        operation.operands().getFirst().takesAnyValues()
            ? x.mul(kept.reshape(x.shape()).toSparse())
            : x.toSparse());
    return all;
  }
}
