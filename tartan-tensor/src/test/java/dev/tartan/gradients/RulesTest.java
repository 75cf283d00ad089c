package dev.tartan.gradients;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Fft;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Krylov;
import dev.tartan.Reductions;
import dev.tartan.Shapes;
import dev.tartan.Sorting;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** Against central differences: the cases of each rule that the catalogue's entries miss. */
class RulesTest {
  private final Map<String, Probe> probes = new TreeMap<>();

  private void probe(String name, BiFunction<Tensor, Tensor, Object> call, NdArray x, NdArray y) {
    Probe probe = new Probe(in -> call.apply(in.get(0), in.get(1)), List.of(x, y));
    probes.put(name, probe);
    probes.put(name + " twice", probe.ofGradient());
  }

  private static NdArray real(long... shape) {
    return Probe.random(FLOAT64, Arrays.hashCode(shape), -1, 1, shape);
  }

  private static NdArray complex(long... shape) {
    return Probe.random(COMPLEX128, 1L + Arrays.hashCode(shape), -1, 1, shape);
  }

  private static Tensor stripes(Tensor model) {
    Tensor counting = model.world().arange(model.size()).reshape(model.shape());
    return Elementwise.remainder(counting, 3).astype(DType.BOOL).toSparse();
  }

  private void einsum(String spec, NdArray x, NdArray y) {
    probe(spec, (a, b) -> Einsum.of(spec, a, b).evaluate(), x, y);
  }

  @Test
  void einsums() {
    einsum("iij,jk->k", complex(3, 3, 2), real(2, 4));
    einsum("iii,j->j", real(3, 3, 3), complex(2));
    einsum("...ij,...jk->...ik", real(2, 1, 3, 2), real(3, 2, 2));
    einsum("ij,ij->i", real(4, 1), real(4, 3));
    einsum(",ij->", real(), real(2, 3));
    probe("sparse constant", (a, b) -> stripes(a).matmul(b).mul(a.sum()), real(5, 4), real(4, 2));
    probe(
        "sparse mask",
        (a, b) -> Elementwise.square(Einsum.of("ik,k->ik", a, b).mask(stripes(a)).evaluate()).sum(),
        real(5, 4),
        real(4));
    Probes.assertRight(probes, 4);
  }

  @Test
  void productsWithZeros() {
    NdArray x = NdArray.of(new double[] {2, 0, 3, 0.5, -1, 0, 4, 0, 1, 2, 1, 2, 3, -1, 0}, 3, 5);
    probe("prod", (a, b) -> Reductions.prod(a.add(b.mul(0)), 1), x, real());
    probe("cumulativeProd", (a, _) -> Reductions.cumulativeProd(a, 1, true), x, real());
    probe("scatter", (a, b) -> scattered(b, a, Monoid.PRODUCT), x, real(2, 5));
    Probes.assertRight(probes, 4);
  }

  private static Tensor scattered(Tensor table, Tensor rows, Monoid monoid) {
    return Indexing.scatter(table, Index.of(table.world().of(new long[] {1, 0, 1})), rows, monoid);
  }

  @Test
  void indicesAndViews() {
    probe("scatter max", (a, b) -> scattered(a, b, Monoid.MAX), real(2, 5), real(3, 5));
    probe("scatter min", (a, b) -> scattered(a, b, Monoid.MIN), real(2, 5), real(3, 5));
    probe("diagonal", (a, _) -> Shapes.diagonal(a, -1, 2, 0), real(4, 2, 3), real());
    probe("joined types", (a, b) -> Shapes.concat(0, a, b, a), real(2, 3), complex(1, 3));
    probe("irfft even", (a, _) -> Fft.irfft(a, 4), complex(2, 5), real());
    probe("irfft padded", (a, _) -> Fft.irfftn(a, 8, new int[] {1, 0}), complex(3, 2), real());
    probe(
        "lanes that broadcast",
        (a, b) -> Indexing.takeAlongAxis(a, Sorting.argsort(b, 1), 1),
        real(1, 4),
        real(3, 4));
    Probes.assertRight(probes, 4);
  }

  @Test
  void conjugateGradients() {
    probe(
        "cg",
        (a, b) -> Krylov.cg(a.matmul(a.transpose()).add(a.world().eye(3)), b, 1e-14, 50).x(),
        real(3, 3),
        real(3));
    probe(
        "cg of a function",
        (a, b) -> Krylov.cg(v -> v.mul(Elementwise.exp(a)), b, 1e-14, 50).x(),
        real(2, 1),
        complex(2, 2));
    Probes.assertRight(probes, 4);
  }
}
