package dev.tartan.cli;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Fft;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Reductions;
import dev.tartan.Shapes;
import dev.tartan.Sorting;
import dev.tartan.Sparse;
import dev.tartan.Statistics;
import dev.tartan.Stencil;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import java.util.List;

/** A little of everything that programs often do, for the {@link Rehearsal}. */
@SuppressWarnings({"CheckReturnValue", "ReturnValueIgnored"})
record Workload(World world) {
  private static final int SMALL = 24;
  private static final int LARGE = 128;

  void run() {
    for (DType dtype : List.of(FLOAT64, FLOAT32, COMPLEX128)) {
      everyday(world.random(1).normal(SMALL, SMALL).astype(dtype));
      decompositions(world.random(1).normal(SMALL, SMALL).astype(dtype));
    }
    Tensor a = world.random(2).uniform(LARGE, LARGE);
    everyday(a);
    statistics(a);
    sparse(a);
    Fft.irfftn(Fft.rfftn(a).mul(Fft.rfftfreq(world, LARGE, 1)), LARGE);
    Stencil.of(new double[] {0, 1, 0, 1, -4, 1, 0, 1, 0}, 3, 3).apply(a);
    // Enough to be split over ranks and threads.
    Tensor wide = Shapes.tile(a, 4, 4);
    wide.matmul(wide.add(wide)).sum();
    Einsum.of("ik,kj->ij", a.get(":8"), a).over(Semiring.MIN_PLUS).evaluate();
    Elementwise.remainder(world.arange(LARGE).mul(3), 7).add(world.linspace(0, 1, LARGE));
    world.println(world.fromFunction(index -> (double) index[0], 3).add(world.ones(FLOAT64, 3)));
  }

  private static void everyday(Tensor a) {
    arithmetic(a);
    shapes(a);
    products(a);
    Fft.ifftn(Fft.fftn(a));
  }

  private static void arithmetic(Tensor a) {
    Tensor size = Elementwise.abs(a).add(1);
    Elementwise.exp(a.mul(a).sub(a.get(Index.at(0))).div(size).mul(-0.01));
    Elementwise.where(
        Elementwise.less(size, 2),
        Elementwise.sqrt(size),
        Elementwise.log(Elementwise.pow(size, 2)));
    Elementwise.maximum(Elementwise.tanh(Elementwise.cos(Elementwise.sin(size))), 0);
    Elementwise.complex(size, size).mul(Elementwise.conj(a));
    size.sum().add(size.max()).add(a.mean(0)).add(a.sum(1)).add(Linalg.norm(a));
  }

  private static void shapes(Tensor a) {
    Tensor inner = a.get("1:-1").add(Shapes.roll(a, 1, 1).get(Index.from(2)));
    Shapes.concat(0, a.with(Index.of("1:-1"), inner), a.transpose()).reshape(-1, 4);
    Shapes.stack(0, a, a.resplit(1)).transpose(2, 0, 1).reshape(-1).replicate();
  }

  private static void products(Tensor a) {
    Tensor row = a.get(Index.at(0));
    Tensor cube = a.reshape(-1, 2, 4);
    a.matmul(a).matmul(row).add(a.transpose().matmul(a));
    Einsum.of("ij,jk,k->i", a, a, row).evaluate();
    Einsum.of("st,atc->asc", a.get(":2, :2"), cube).evaluate();
    Einsum.of("asb,atb->st", cube, cube).evaluate();
    Linalg.tensordot(Linalg.outer(row, row), a, 2);
  }

  private void decompositions(Tensor a) {
    Tensor gram = Elementwise.conj(a.transpose()).matmul(a).add(world.eye(SMALL));
    Linalg.svd(a);
    Linalg.qr(a);
    Linalg.eigh(gram);
    Linalg.solve(Linalg.cholesky(gram), Linalg.inv(gram));
    Linalg.lstsq(a, Linalg.kron(a.get(":2, :2"), a.get(":12, :1")));
  }

  private static void statistics(Tensor a) {
    Reductions.std(a, 0).add(Reductions.argmax(a, 1)).add(Reductions.cumulativeSum(a, 0));
    Statistics.quantile(a, new double[] {0.25, 0.5}, 0).add(Statistics.median(a));
    Statistics.histogram(a, 10);
    Tensor row = a.get(Index.at(0));
    Indexing.take(Sorting.sort(row), Sorting.argsort(row), 0).toDoubleArray();
  }

  private void sparse(Tensor a) {
    long[] places = {0, 1, LARGE - 1};
    Tensor few =
        Sparse.fromCoordinates(
            world, a.shape(), new long[][] {places, places}, new double[] {1, 2, 3});
    Tensor many = a.mul(Elementwise.less(a, 0.02)).toSparse();
    Tensor definite = many.matmul(many.transpose()).add(few).add(world.eye(LARGE).toSparse());
    Krylov.cg(definite, definite.matmul(a).sum(1), 1e-6, 5);
    definite.sum(0).toDense();
  }
}
