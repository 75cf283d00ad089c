package dev.tartan.internal.composite.krylov;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.composite.linalg.MatrixFunctions;
import dev.tartan.internal.composite.linalg.Operands;
import dev.tartan.internal.exec.Executor;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.krylov.Exponential;
import dev.tartan.linalg.internal.krylov.HermitianPairs;
import dev.tartan.linalg.internal.krylov.Lanczos;
import dev.tartan.linalg.internal.krylov.Lobpcg;
import dev.tartan.linalg.internal.krylov.Operator;
import dev.tartan.linalg.internal.krylov.Progress;
import dev.tartan.linalg.internal.krylov.SingularTriplets;
import dev.tartan.linalg.internal.krylov.Spectrum;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the iterative methods for an operator's spectrum, and its exponential, on tensors. */
public final class Spectra {
  private Spectra() {}

  /** Finds the basis and the tridiagonal matrix. */
  public static Found lanczos(TensorOperator a, Value start, int steps) {
    if (steps < 1) {
      throw new IllegalArgumentException("lanczos needs at least 1 step, not " + steps);
    }
    Request request = Request.of("lanczos", 0, steps);
    return square(
        request,
        a,
        start,
        (space, bound, progress) -> {
          var found = Lanczos.run(space, bound, space.part(start, "the start"), progress);
          Value matrix = DenseShard.replicated(space.world(), found.matrix());
          return new Found(List.of(space.columns(found.rows()), matrix), 0, 0, true);
        });
  }

  /** Finds the values and the vectors. */
  public static Found eigsh(
      Request request, TensorOperator a, Value like, int count, Spectrum.End end) {
    return square(
        request,
        a,
        like,
        (space, bound, progress) -> {
          var method = new HermitianPairs(space, bound, count, end, request.subspace(), progress);
          return pairs(space, method.find(request.startIn(space)), progress);
        });
  }

  /** Finds the values and the vectors. */
  public static Found lobpcg(
      Request request, TensorOperator a, Value like, int count, Spectrum.End end) {
    if (end == Spectrum.End.LARGEST_MAGNITUDE) {
      throw new IllegalArgumentException(
          "lobpcg finds the SMALLEST or the LARGEST values; for LARGEST_MAGNITUDE use eigsh");
    }
    TensorOperator mass = request.mass();
    // A complex mass makes the problem complex.
    Value model =
        mass instanceof TensorOperator.Matrix(Value matrix, boolean _)
            ? like.astype(Operands.resultType(like).promote(Operands.resultType(matrix)))
            : like;
    return square(
        request,
        a,
        model,
        (space, bound, progress) -> {
          Operator b = BoundOperator.within(space, mass, "the mass operator of lobpcg");
          Lobpcg method =
              new Lobpcg(space, bound, b, request.preconditionerIn(space), count, end, progress);
          return pairs(space, method.find(startRows(request.start(), space)), progress);
        });
  }

  /** Finds u, s and vh. */
  public static Found svds(
      Request request, TensorOperator a, TensorOperator adjoint, Value like, int count) {
    Progress progress = request.progress();
    return request.run(
        like,
        () -> {
          Spaces spaces = Spaces.of(request, a, adjoint, like);
          TensorSpace domain = spaces.first();
          TensorSpace range = spaces.second();
          Operator there = request.bind(a, domain, range);
          Operator back = request.bind(adjoint, range, domain);
          Strided start = request.startIn(domain);
          boolean wide = domain.dimension() > range.dimension();
          int room = request.subspace();
          Supplier<Spectrum> method =
              wide
                  ? () ->
                      new SingularTriplets(range, domain, back, there, count, room, progress)
                          .find(start == null ? null : there.apply(start))
                  : () ->
                      new SingularTriplets(domain, range, there, back, count, room, progress)
                          .find(start);
          Spectrum found = Request.onEqualThreads(domain, method);
          Value u = range.columns(found.vectors().get(wide ? 0 : 1));
          Value vh = Operands.conjugate(domain.stack(found.vectors().get(wide ? 1 : 0)));
          return found(List.of(u, values(domain, found), vh), found, progress);
        });
  }

  /** Finds {@code exp(time a) b}. */
  public static Found expmMultiply(TensorOperator a, Value b, double time) {
    UnaryOperator<Strided> expm =
        small ->
            DenseShard.of(MatrixFunctions.expm(DenseShard.replicated(Executor.local(), small)))
                .array();
    return square(
        Request.of("expmMultiply", 0, Integer.MAX_VALUE),
        a,
        b,
        (space, bound, progress) -> {
          Strided x =
              new Exponential(space, bound, expm, progress)
                  .apply(space.part(b, "the vector"), time);
          return new Found(List.of(space.tensor(x)), progress.steps(), 0, true);
        });
  }

  private interface Work {
    Found run(TensorSpace space, Operator a, Progress progress);
  }

  private static Found square(Request request, TensorOperator a, Value vector, Work work) {
    Progress progress = request.progress();
    return request.run(
        vector,
        () -> {
          TensorSpace space = request.squareSpaceOf(a, vector);
          return Request.onEqualThreads(
              space, () -> work.run(space, request.bind(a, space, space), progress));
        });
  }

  /** A start is one vector, or several along a last axis. */
  private static @Nullable Strided startRows(@Nullable Value start, TensorSpace space) {
    if (start == null) {
      return null;
    }
    int ndim = space.shape().length;
    return start.ndim() == ndim + 1
        ? space.rows(start.transpose(Axes.moving(ndim + 1, 0, ndim)), "the start, transposed,")
        : space.part(start, "the start vector").insertAxis(0);
  }

  private static Found pairs(TensorSpace space, Spectrum found, Progress progress) {
    Value vectors = space.columns(found.vectors().getFirst());
    return found(List.of(values(space, found), vectors), found, progress);
  }

  private static Value values(TensorSpace space, Spectrum found) {
    return DenseShard.replicated(space.world(), found.values().astype(space.dtype().realType()));
  }

  private static Found found(List<Value> tensors, Spectrum spectrum, Progress progress) {
    return new Found(tensors, progress.steps(), spectrum.residual(), spectrum.converged());
  }
}
