package dev.tartan.bench;

import static dev.tartan.Elementwise.atan2;
import static dev.tartan.Elementwise.clip;
import static dev.tartan.Elementwise.cos;
import static dev.tartan.Elementwise.divide;
import static dev.tartan.Elementwise.exp;
import static dev.tartan.Elementwise.greater;
import static dev.tartan.Elementwise.maximum;
import static dev.tartan.Elementwise.minimum;
import static dev.tartan.Elementwise.negative;
import static dev.tartan.Elementwise.pow;
import static dev.tartan.Elementwise.remainder;
import static dev.tartan.Elementwise.sin;
import static dev.tartan.Elementwise.sqrt;
import static dev.tartan.Elementwise.square;
import static dev.tartan.Elementwise.subtract;
import static dev.tartan.Elementwise.where;
import static dev.tartan.Indexing.take;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.bench.Operands.noise;

import dev.tartan.Index;
import dev.tartan.Reductions;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.bench.CompiledBench.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** NPBench's kernels that are not stencils, line for line as in peers/npbench.py. */
record FormulaKernels(World world) {

  Program arcDistance() {
    return new Program(
        IntStream.range(1, 5).mapToObj(seed -> noise(world, seed, FLOAT64, 10_000_000)).toList(),
        1,
        in -> {
          Tensor up = square(sin(in.get(2).sub(in.get(0)).div(2)));
          Tensor along = square(sin(in.get(3).sub(in.get(1)).div(2)));
          Tensor h = up.add(cos(in.get(0)).mul(cos(in.get(2))).mul(along));
          return List.of(atan2(sqrt(h), sqrt(subtract(1, h))).mul(2));
        });
  }

  Program compute() {
    return new Program(
        Stream.of(1, 2)
            .map(seed -> noise(world, seed, FLOAT64, 5000, 5000).mul(1000).astype(DType.INT64))
            .toList(),
        1,
        in -> List.of(clip(in.get(0), 2, 10).mul(4).add(in.get(1).mul(3)).add(9)));
  }

  Program softmax() {
    return new Program(
        List.of(noise(world, 1, FLOAT32, 64, 16, 448, 448)),
        1,
        in -> List.of(normalised(in.getFirst())));
  }

  Program mlp() {
    List<Tensor> inputs = new ArrayList<>(List.of(noise(world, 0, FLOAT32, 8, 3).replicate()));
    long[] widths = {3, 30_000, 10_000, 10_000};
    for (int layer = 0; layer < 3; layer++) {
      Tensor weights = noise(world, 2 * layer + 1, FLOAT32, widths[layer], widths[layer + 1]);
      inputs.add(weights.mul(4.0 / (double) widths[layer]));
      inputs.add(noise(world, 2 * layer + 2, FLOAT32, widths[layer + 1]));
    }
    return new Program(
        inputs,
        1,
        in -> {
          Tensor x = maximum(in.get(0).matmul(in.get(1)).add(in.get(2)), 0);
          x = maximum(x.matmul(in.get(3)).add(in.get(4)), 0);
          return List.of(normalised(x.matmul(in.get(5)).add(in.get(6))));
        });
  }

  /** A hundred bodies are too few to split. */
  Program nbody() {
    int n = 100;
    int steps = 900;
    double dt = 0.01;
    double softening = 0.1;
    TensorFactory all = world.replicated();
    Tensor mass = all.full(FLOAT64, 20.0 / n, n, 1);
    List<Tensor> state = new ArrayList<>(List.of(all.zeros(FLOAT64, steps, 2), all.scalar(0L)));
    for (int seed = 1; seed <= 2; seed++) {
      state.add(square(noise(world, seed, FLOAT64, 3L * n).replicate().reshape(n, 3)).mul(4));
    }
    state.add(all.zeros(FLOAT64, n, 3));
    return new Program(
        state,
        steps,
        in -> {
          Tensor halfway = in.get(3).add(in.get(4).mul(dt).div(2));
          Tensor position = in.get(2).add(halfway.mul(dt));
          List<Tensor> apart =
              Stream.of(":, 0:1", ":, 1:2", ":, 2:3")
                  .map(k -> position.get(k).transpose().sub(position.get(k)))
                  .toList();
          Tensor r2 = square(apart.get(0)).add(square(apart.get(1))).add(square(apart.get(2)));
          Tensor weight = pow(r2.add(softening * softening), -1.5);
          Tensor pull =
              Shapes.concat(1, apart.stream().map(d -> d.mul(weight).matmul(mass)).toList());
          Tensor velocity = halfway.add(pull.mul(dt).div(2));
          Tensor distance = sqrt(r2);
          Tensor nearness =
              divide(1, where(greater(distance, 0), distance, Double.POSITIVE_INFINITY));
          Tensor pairs = negative(mass.mul(mass.transpose())).mul(nearness);
          Tensor kinetic = mass.mul(square(velocity)).sum().mul(0.5);
          Tensor energy = Shapes.stack(0, kinetic, Shapes.triu(pairs, 1).sum());
          Tensor t = in.get(1);
          Tensor energies = in.get(0).with(Index.of(t), energy);
          return List.of(energies, remainder(t.add(1), steps), position, velocity, pull);
        });
  }

  Program gemver() {
    int n = 10_000;
    Tensor zeros = world.split(0).zeros(FLOAT64, n);
    List<Tensor> inputs = new ArrayList<>(List.of(zeros, zeros, noise(world, 1, FLOAT64, n, n)));
    IntStream.range(2, 8).forEach(seed -> inputs.add(noise(world, seed, FLOAT64, n)));
    return new Program(
        inputs,
        1,
        in -> {
          Tensor first = in.get(3).reshape(n, 1).mul(in.get(4));
          Tensor a = in.get(2).add(first.add(in.get(5).reshape(n, 1).mul(in.get(6))));
          Tensor x = in.get(1).add(in.get(7).mul(1.2).matmul(a)).add(in.get(8));
          return List.of(in.get(0).add(a.matmul(x).mul(1.5)), x, a);
        });
  }

  Program floydWarshall() {
    int n = 850;
    Tensor lengths =
        world
            .split(0)
            .fromLongFunction(
                at -> {
                  long sum = at[0] + at[1];
                  boolean far = sum % 13 == 0 || sum % 7 == 0 || sum % 11 == 0;
                  return far ? 999 : at[0] * at[1] % 7 + 1;
                },
                n,
                n);
    return new Program(
        List.of(lengths.astype(DType.INT32), world.replicated().scalar(0L)),
        n,
        in -> {
          Tensor path = in.get(0);
          Tensor k = in.get(1);
          Tensor through = take(path, k, 1).reshape(n, 1).add(take(path, k, 0));
          return List.of(minimum(path, through), remainder(k.add(1), n));
        });
  }

  private static Tensor normalised(Tensor x) {
    Tensor e = exp(x.sub(Reductions.max(x, true, -1)));
    return e.div(Reductions.sum(e, true, -1));
  }
}
