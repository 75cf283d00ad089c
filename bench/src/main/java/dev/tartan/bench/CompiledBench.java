package dev.tartan.bench;

import static dev.tartan.Shapes.roll;

import dev.tartan.Compiled;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Compiled steps: kernels of NPBench, and what a small step costs. */
final class CompiledBench implements Suite {
  /** A step that runs {@code count} times on its own results, or else once. */
  record Program(List<Tensor> inputs, int count, Function<List<Tensor>, List<Tensor>> step) {
    Supplier<List<Tensor>> compiled() {
      Compiled compiled = Compiled.of(step);
      return () -> count == 1 ? compiled.apply(inputs) : compiled.repeat(count, inputs);
    }
  }

  @Override
  public void run(World world, String name, Stopwatch watch) throws Exception {
    StencilKernels stencils = new StencilKernels(world);
    FormulaKernels formulas = new FormulaKernels(world);
    Supplier<List<Tensor>> work =
        switch (name) {
          case "jacobi_2d" -> stencils.jacobi().compiled();
          case "heat_3d" -> stencils.heat().compiled();
          case "fdtd_2d" -> stencils.fdtd().compiled();
          case "hdiff" -> stencils.hdiff().compiled();
          case "cavity_flow" -> CavityFlow.program(world).compiled();
          case "arc_distance" -> formulas.arcDistance().compiled();
          case "compute" -> formulas.compute().compiled();
          case "softmax" -> formulas.softmax().compiled();
          case "mlp" -> formulas.mlp().compiled();
          case "nbody" -> formulas.nbody().compiled();
          case "gemver" -> formulas.gemver().compiled();
          case "floyd_warshall" -> formulas.floydWarshall().compiled();
          case "10000 steps on 40 elements" -> small(world).compiled();
          case "10000 changes of one row" -> oneRow(world).compiled();
          case "compile 100 operations" -> recording(world);
          default -> throw new IllegalArgumentException("no case " + name);
        };
    String rows =
        switch (name) {
          case "nbody" -> ":20";
          case "softmax", "hdiff" -> "1:2";
          default -> ":";
        };
    watch.measure(
        work,
        results ->
            Elementwise.square(results.getFirst().get(rows).astype(DType.FLOAT64))
                .sum()
                .toDouble());
  }

  private static Program small(World world) {
    return new Program(
        List.of(Operands.noise(world, 1, DType.FLOAT64, 40)),
        10_000,
        in -> {
          Tensor x = in.getFirst();
          Tensor mixed = roll(x, -1).sub(roll(x, 2)).mul(roll(x, 1));
          return List.of(x.add(mixed.sub(x.mul(0.5)).add(8).mul(1e-4)));
        });
  }

  private static Program oneRow(World world) {
    return new Program(
        List.of(Operands.noise(world, 1, DType.FLOAT64, 2000, 2000)),
        10_000,
        in -> {
          Tensor a = in.getFirst();
          return List.of(a.with(Index.at(1), a.get("1").mul(0.999).add(a.get("2"))));
        });
  }

  /** Each call makes a new {@code Compiled}, which records and plans the step again. */
  private static Supplier<List<Tensor>> recording(World world) {
    Program program =
        new Program(
            List.of(world.split(0).arange(1000).div(1000)),
            1,
            in -> {
              Tensor y = in.getFirst();
              for (int i = 0; i < 25; i++) {
                y = Elementwise.tanh(y.mul(1 + i / 100.0).add(in.getFirst())).sub(0.25);
              }
              return List.of(y);
            });
    return () -> program.compiled().get();
  }
}
