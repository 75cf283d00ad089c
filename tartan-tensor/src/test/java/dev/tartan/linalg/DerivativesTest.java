package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Elementwise;
import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.internal.composite.linalg.Derivatives;
import dev.tartan.internal.op.Interpreter;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each primitive's derivative against central differences, with every result in the loss. */
class DerivativesTest {
  private static final double STEP = 1e-6;

  /** Notes the last primitive of linear algebra that a call builds. */
  private static final class Spy implements Interpreter {
    Opaque primitive;
    List<Value> operands;

    @Override
    public List<Value> apply(Ranks world, Primitive applied, List<Value> values) {
      if (applied instanceof Opaque opaque && Derivatives.covers(opaque)) {
        primitive = opaque;
        operands = values;
      }
      return world.executor().apply(world, applied, values);
    }

    @Override
    public boolean defers() {
      return false;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyFunction(boolean complex) {
    World.run(
        complex ? 1 : 2,
        world -> {
          SplittableRandom random = new SplittableRandom(7);
          DType dtype = complex ? COMPLEX128 : FLOAT64;
          Tensor a = world.split(0).of(Matrices.random(random, dtype, 2, 4, 4));
          Tensor tall = world.split(1).of(Matrices.random(random, dtype, 2, 4, 3));
          Tensor wide = Linalg.matrixTranspose(tall);
          Tensor definite = a.add(world.eye(4).mul(5));
          Tensor singular = a.mul(world.of(new double[] {1, 0, 1, 1}));
          List<Supplier<?>> calls =
              List.of(
                  () -> Linalg.solve(a, tall),
                  () -> Linalg.inv(a),
                  () -> Linalg.cholesky(definite),
                  () -> Linalg.choSolve(definite, tall),
                  () -> Linalg.luFactor(a),
                  () -> Linalg.luSolve(Linalg.luFactor(a), tall),
                  () -> Linalg.solveTriangular(definite, tall, true),
                  () -> Linalg.solveTriangular(a, tall, false, true),
                  () -> Linalg.det(a),
                  () -> Linalg.det(singular),
                  () -> Linalg.slogdet(a),
                  () -> Linalg.qr(tall),
                  () -> Linalg.qr(wide),
                  () -> Linalg.eigh(a),
                  () -> Linalg.eighSubset(a, definite, 1, 3),
                  () -> Linalg.eigvalsh(a, definite),
                  () -> Linalg.eig(a),
                  () -> Linalg.eigvals(a),
                  () -> Linalg.svd(a),
                  () -> Linalg.svd(wide),
                  () -> Linalg.truncatedSvd(tall, 2),
                  () -> Linalg.svdvals(tall),
                  () -> Linalg.pinv(tall),
                  () -> Linalg.pinv(wide),
                  () -> Linalg.lstsq(tall, a),
                  () -> Linalg.expm(a));
          for (Supplier<?> call : calls) {
            Spy spy = new Spy();
            Object _ = Interpreters.under(spy, call::get);
            check(world, spy.primitive, spy.operands, random);
          }
        });
  }

  private static void check(
      World world, Opaque primitive, List<Value> in, SplittableRandom random) {
    Ranks ranks = in.getFirst().world();
    List<Value> out = primitive.on(ranks, in);
    List<Value> weights = out.stream().map(result -> like(world, result, random)).toList();
    List<Value> slopes = Derivatives.pullBack(primitive, in, out, weights);
    for (int i = 0; i < in.size(); i++) {
      Value direction = like(world, in.get(i), random);
      if (direction != null) {
        double difference = 0;
        for (double step : new double[] {STEP, -STEP}) {
          List<Value> moved = new ArrayList<>(in);
          moved.set(i, in.get(i).add(direction.mul(step)));
          List<Value> results = primitive.on(ranks, moved);
          for (int k = 0; k < results.size(); k++) {
            difference +=
                weights.get(k) == null ? 0 : inner(weights.get(k), results.get(k)) / (2 * step);
          }
        }
        assertEquals(
            difference,
            inner(slopes.get(i), direction),
            1e-6 * (1 + Math.abs(difference)),
            primitive.name() + primitive.settings() + i);
      }
    }
  }

  /** Returns random numbers, or null for integers. */
  private static Value like(World world, Value model, SplittableRandom random) {
    return model.dtype().isInteger()
        ? null
        : value(world.replicated().of(Matrices.random(random, model.dtype(), model.shape())));
  }

  private static double inner(Value x, Value y) {
    return Elementwise.real(Elementwise.conj(tensor(x)).mul(tensor(y))).sum().toDouble();
  }
}
