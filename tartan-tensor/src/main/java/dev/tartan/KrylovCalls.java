package dev.tartan;

import static dev.tartan.SolverOption.Kind.MASS;
import static dev.tartan.SolverOption.Kind.PRECONDITIONER;
import static dev.tartan.SolverOption.Kind.SUBSPACE;
import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;
import static java.util.Objects.requireNonNull;

import dev.tartan.internal.composite.krylov.Found;
import dev.tartan.internal.composite.krylov.Request;
import dev.tartan.internal.composite.krylov.Spectra;
import dev.tartan.internal.composite.krylov.Systems;
import dev.tartan.internal.composite.krylov.TensorOperator;
import dev.tartan.internal.composite.linalg.Operands;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.trace.gradient.Iterations;
import dev.tartan.linalg.internal.krylov.Spectrum;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Unwraps the arguments of {@link Krylov}, and tells gradients how its results depend on them. */
record KrylovCalls(double tolerance, int maxSteps, List<SolverOption> options) {
  /** A ready-made operator, which a method can apply without copying its vectors. */
  record ReadyMade(TensorOperator operator) implements UnaryOperator<Tensor> {
    @Override
    public Tensor apply(Tensor x) {
      return tensor(Interpreters.steps(value(x), () -> operator.image(value(x))));
    }
  }

  KrylovCalls(double tolerance, int maxSteps, SolverOption... options) {
    this(tolerance, maxSteps, List.of(options));
  }

  static TensorOperator operator(UnaryOperator<Tensor> function) {
    requireNonNull(function);
    return function instanceof ReadyMade(TensorOperator operator)
        ? operator
        : new TensorOperator.Function(
            x -> value(requireNonNull(function.apply(tensor(x)), "an operator returned null")));
  }

  static TensorOperator.Matrix square(Tensor matrix, String user) {
    Operands.requireSquare(value(matrix), user);
    return new TensorOperator.Matrix(value(matrix), false);
  }

  static TensorOperator.Matrix square(Tensor matrix, Tensor vector, String method) {
    return square(matrix, method).beside(value(vector), false, method);
  }

  Krylov.Solution solve(Systems.Kind kind, Tensor a, Tensor b) {
    return solve(kind, square(a, b, kind.method()), b);
  }

  Krylov.Solution solve(Systems.Kind kind, TensorOperator a, Tensor b) {
    Request request =
        kind == Systems.Kind.GMRES
            ? request(kind.method(), PRECONDITIONER, SUBSPACE)
            : request(kind.method(), PRECONDITIONER);
    if (kind == Systems.Kind.GMRES || kind == Systems.Kind.BICGSTAB) {
      return solution(
          withoutDerivative(
              kind.method(), a::image, value(b), () -> Systems.solve(kind, request, a, value(b))));
    }
    List<Found> runs = new ArrayList<>();
    Value x =
        Iterations.solve(
            a::image,
            value(b),
            side -> {
              runs.add(
                  Systems.solve(
                      kind, runs.isEmpty() ? request : request.forAnotherSide(), a, side));
              return runs.getLast().tensors().getFirst();
            });
    return solution(runs.getFirst().with(List.of(x)));
  }

  Krylov.Solution lsqr(TensorOperator a, TensorOperator adjoint, Tensor b) {
    Request request = request("lsqr", PRECONDITIONER);
    return solution(
        withoutDerivative(
            "lsqr", adjoint::image, value(b), () -> Systems.lsqr(request, a, adjoint, value(b))));
  }

  Krylov.Eigenpairs eigsh(TensorOperator a, Value like, int count, Krylov.Which which) {
    Request request = request("eigsh", SUBSPACE);
    return pairs(
        withoutDerivative(
            "eigsh", a::image, like, () -> Spectra.eigsh(request, a, like, count, end(which))));
  }

  Krylov.Eigenpairs lobpcg(TensorOperator a, Value like, int count, Krylov.Which which) {
    Request request = request("lobpcg", PRECONDITIONER, MASS);
    TensorOperator mass = request.mass();
    return pairs(
        withoutDerivative(
            "lobpcg",
            x -> a.image(mass == null ? x : mass.image(x)),
            like,
            () -> Spectra.lobpcg(request, a, like, count, end(which))));
  }

  Krylov.Triplets svds(TensorOperator a, TensorOperator adjoint, Value like, int count) {
    Request request = request("svds", SUBSPACE);
    Found found =
        withoutDerivative(
            "svds", a::image, like, () -> Spectra.svds(request, a, adjoint, like, count));
    return new Krylov.Triplets(
        part(found, 0),
        part(found, 1),
        part(found, 2),
        found.steps(),
        found.residual(),
        found.converged());
  }

  static Krylov.Tridiagonal lanczos(TensorOperator a, Tensor start, int steps) {
    Found found =
        withoutDerivative(
            "lanczos", a::image, value(start), () -> Spectra.lanczos(a, value(start), steps));
    return new Krylov.Tridiagonal(part(found, 0), part(found, 1));
  }

  static Tensor expmMultiply(TensorOperator a, Tensor b, double time) {
    return part(
        withoutDerivative(
            "expmMultiply", a::image, value(b), () -> Spectra.expmMultiply(a, value(b), time)),
        0);
  }

  private Request request(String method, SolverOption.Kind... taken) {
    return SolverOption.request(method, tolerance, maxSteps, options, taken);
  }

  private static Found withoutDerivative(
      String method, UnaryOperator<Value> a, Value vector, Supplier<Found> work) {
    List<Found> runs = new ArrayList<>();
    Iterations.withoutDerivative(
        method,
        a,
        vector,
        () -> {
          runs.add(work.get());
          return runs.getFirst().tensors();
        });
    return runs.getFirst();
  }

  private static Spectrum.End end(Krylov.Which which) {
    return Spectrum.End.valueOf(which.name());
  }

  private static Tensor part(Found found, int position) {
    return tensor(found.tensors().get(position));
  }

  private static Krylov.Solution solution(Found found) {
    return new Krylov.Solution(part(found, 0), found.steps(), found.residual(), found.converged());
  }

  private static Krylov.Eigenpairs pairs(Found found) {
    return new Krylov.Eigenpairs(
        part(found, 0), part(found, 1), found.steps(), found.residual(), found.converged());
  }
}
