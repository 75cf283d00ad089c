package dev.tartan;

import static dev.tartan.internal.TensorHandle.value;
import static java.util.Objects.requireNonNull;

import dev.tartan.internal.composite.krylov.Request;
import dev.tartan.internal.composite.krylov.TensorOperator;
import dev.tartan.internal.op.Value;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * An optional argument of a method of {@link Krylov}. A method refuses an option that it has no use
 * for, or one that is given twice. Nothing here is collective, and nothing is copied.
 */
public final class SolverOption {
  /** Hears of a method's progress. Every rank calls its own, with the same numbers. */
  @FunctionalInterface
  public interface Callback {
    /**
     * Is called after each step, on all ranks, so it may make collective calls. To stop the method,
     * throw on all ranks.
     *
     * @param steps how many have been taken
     * @param residual the method's running estimate of the residual that its result reports
     */
    void stepped(int steps, double residual);
  }

  /** The options, by the names of the methods that make them. */
  enum Kind {
    START,
    PRECONDITIONER,
    MASS,
    SUBSPACE,
    CALLBACK
  }

  private final Kind kind;
  private final Object setting;

  private SolverOption(Kind kind, Object setting) {
    this.kind = kind;
    this.setting = requireNonNull(setting);
  }

  /**
   * Starts from a vector, and not from zero or a random one. {@code lobpcg} also takes several,
   * along a last axis; {@code svds} takes a right singular vector.
   */
  public static SolverOption start(Tensor vector) {
    return new SolverOption(Kind.START, value(vector));
  }

  /**
   * Preconditions with a linear function that is close to the operator's inverse, such as {@link
   * Krylov#jacobi} gives. For all but {@code gmres} and {@code bicgstab} it must be Hermitian and
   * positive definite. For {@code lsqr} it is close to the inverse of {@code aᴴ a}.
   */
  public static SolverOption preconditioner(UnaryOperator<Tensor> inverse) {
    return new SolverOption(Kind.PRECONDITIONER, KrylovCalls.operator(inverse));
  }

  /** As {@link #preconditioner(UnaryOperator)}, for a matrix to multiply by, like SciPy's M. */
  public static SolverOption preconditioner(Tensor inverse) {
    return new SolverOption(Kind.PRECONDITIONER, KrylovCalls.square(inverse, "a preconditioner"));
  }

  /** Makes {@code lobpcg} solve {@code a v = λ b v}, for a Hermitian, positive definite b. */
  public static SolverOption mass(UnaryOperator<Tensor> b) {
    return new SolverOption(Kind.MASS, KrylovCalls.operator(b));
  }

  /** As {@link #mass(UnaryOperator)}, for a matrix. */
  public static SolverOption mass(Tensor b) {
    return new SolverOption(Kind.MASS, KrylovCalls.square(b, "a mass"));
  }

  /**
   * Sets how many vectors {@code gmres}, {@code eigsh} or {@code svds} gather before they restart:
   * SciPy's {@code restart} and {@code ncv}. More take more memory, and fewer steps. The default is
   * 30, or 10 more than twice the number of values if that is larger.
   */
  public static SolverOption subspace(int vectors) {
    if (vectors < 1) {
      throw new IllegalArgumentException("a subspace needs at least 1 vector, not " + vectors);
    }
    return new SolverOption(Kind.SUBSPACE, vectors);
  }

  /** Reports each step. */
  public static SolverOption callback(Callback callback) {
    return new SolverOption(Kind.CALLBACK, callback);
  }

  @Override
  public String toString() {
    return "SolverOption." + kind.name().toLowerCase(Locale.ROOT);
  }

  // Every method takes a start and a callback, and names the other options that it takes.
  static Request request(
      String method, double tolerance, int maxSteps, List<SolverOption> options, Kind... others) {
    Map<Kind, Object> given = new EnumMap<>(Kind.class);
    for (SolverOption option : options) {
      Kind kind = option.kind;
      if (kind != Kind.START && kind != Kind.CALLBACK && !List.of(others).contains(kind)) {
        throw new IllegalArgumentException(method + " does not take " + option);
      }
      if (given.put(kind, option.setting) != null) {
        throw new IllegalArgumentException(method + " was given " + option + " twice");
      }
    }
    Callback silent = (_, _) -> {};
    return new Request(
        method,
        tolerance,
        maxSteps,
        (Value) given.get(Kind.START),
        (TensorOperator) given.get(Kind.PRECONDITIONER),
        (TensorOperator) given.get(Kind.MASS),
        (Integer) given.getOrDefault(Kind.SUBSPACE, 0),
        ((Callback) given.getOrDefault(Kind.CALLBACK, silent))::stepped);
  }
}
