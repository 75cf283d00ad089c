package dev.tartan.internal.composite.krylov;

import dev.tartan.array.internal.Strided;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.krylov.LinearSystem;
import dev.tartan.linalg.internal.krylov.Operator;
import dev.tartan.linalg.internal.krylov.Progress;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Runs the iterative solvers of linear systems on tensors. */
public final class Systems {
  private static final int DEFAULT_RESTART = 30;

  /** The methods for a square operator. */
  public enum Kind {
    CG,
    MINRES,
    GMRES,
    BICGSTAB;

    public String method() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private Systems() {}

  public static Found solve(Kind kind, Request request, TensorOperator a, Value b) {
    Progress progress = request.progress();
    return request.run(
        b,
        () -> {
          TensorSpace space = request.squareSpaceOf(a, b);
          LinearSystem system = system(request, a, space, space, progress);
          Strided side = space.part(b, "the right side");
          Strided start = request.startIn(space);
          int restart = request.subspace() == 0 ? DEFAULT_RESTART : request.subspace();
          return found(
              space,
              progress,
              () ->
                  switch (kind) {
                    case CG -> system.cg(side, start);
                    case MINRES -> system.minres(side, start);
                    case GMRES -> system.gmres(side, start, restart);
                    case BICGSTAB -> system.bicgstab(side, start);
                  });
        });
  }

  public static Found lsqr(Request request, TensorOperator a, TensorOperator adjoint, Value b) {
    Progress progress = request.progress();
    return request.run(
        b,
        () -> {
          Spaces spaces = Spaces.of(request, adjoint, a, b);
          TensorSpace range = spaces.first();
          TensorSpace domain = spaces.second();
          LinearSystem system = system(request, a, domain, range, progress);
          Strided side = range.part(b, "the right side");
          Operator back = request.bind(adjoint, range, domain);
          return found(domain, progress, () -> system.lsqr(side, request.startIn(domain), back));
        });
  }

  private static LinearSystem system(
      Request request, TensorOperator a, TensorSpace domain, TensorSpace range, Progress progress) {
    return new LinearSystem(
        domain, range, request.bind(a, domain, range), request.preconditionerIn(domain), progress);
  }

  private static Found found(
      TensorSpace space, Progress progress, Supplier<LinearSystem.Result> solver) {
    LinearSystem.Result result = Request.onEqualThreads(space, solver);
    return new Found(
        List.of(space.tensor(result.x())), progress.steps(), result.residual(), result.converged());
  }
}
