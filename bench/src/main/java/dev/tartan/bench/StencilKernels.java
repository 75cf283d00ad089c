package dev.tartan.bench;

import static dev.tartan.Elementwise.greater;
import static dev.tartan.Elementwise.remainder;
import static dev.tartan.Elementwise.where;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.bench.Operands.noise;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.bench.CompiledBench.Program;
import java.util.List;
import java.util.function.BinaryOperator;

/** NPBench's stencils, line for line as in peers/npbench.py. */
record StencilKernels(World world) {
  private static final String INNER = "1:-1, 1:-1";

  Program jacobi() {
    return alternating(
        List.of(ramp(700, 700, 2, 700), ramp(700, 700, 3, 700)),
        199,
        (a, b) -> {
          Tensor row = a.get(INNER).add(a.get("1:-1, :-2")).add(a.get("1:-1, 2:"));
          return b.with(
              Index.of(INNER), row.add(a.get("2:, 1:-1")).add(a.get(":-2, 1:-1")).mul(0.2));
        });
  }

  Program heat() {
    return alternating(
        List.of(noise(world, 1, FLOAT64, 70, 70, 70), noise(world, 1, FLOAT64, 70, 70, 70)),
        99,
        (a, b) -> {
          Tensor centre = a.get("1:-1, 1:-1, 1:-1");
          Tensor x = a.get("2:, 1:-1, 1:-1").sub(centre.mul(2.0)).add(a.get(":-2, 1:-1, 1:-1"));
          Tensor y = a.get("1:-1, 2:, 1:-1").sub(centre.mul(2.0)).add(a.get("1:-1, :-2, 1:-1"));
          Tensor z = a.get("1:-1, 1:-1, 2:").sub(centre.mul(2.0)).add(a.get("1:-1, 1:-1, :-2"));
          Tensor next = x.mul(0.125).add(y.mul(0.125)).add(z.mul(0.125)).add(centre);
          return b.with(Index.of("1:-1, 1:-1, 1:-1"), next);
        });
  }

  Program fdtd() {
    Tensor source = world.replicated().arange(0.0, 150.0, 1.0);
    return new Program(
        List.of(
            ramp(800, 900, 3, 800),
            ramp(800, 900, 1, 800),
            ramp(800, 900, 2, 900),
            world.replicated().scalar(0L)),
        150,
        in -> {
          Tensor hz = in.get(0);
          Tensor t = in.get(3);
          Tensor ey = in.get(2).with(Index.at(0), Indexing.take(source, t, 0));
          ey = added(ey, "1:", hz.get("1:").sub(hz.get(":-1")).mul(-0.5));
          Tensor ex = added(in.get(1), ":, 1:", hz.get(":, 1:").sub(hz.get(":, :-1")).mul(-0.5));
          Tensor across = ex.get(":-1, 1:").sub(ex.get(":-1, :-1"));
          Tensor curl = across.add(ey.get("1:, :-1")).sub(ey.get(":-1, :-1"));
          return List.of(added(hz, ":-1, :-1", curl.mul(-0.7)), ex, ey, remainder(t.add(1), 150));
        });
  }

  Program hdiff() {
    return new Program(
        List.of(noise(world, 1, FLOAT64, 388, 388, 160), noise(world, 2, FLOAT64, 384, 384, 160)),
        1,
        in -> {
          Tensor f = in.get(0);
          Tensor column = f.get("2:, 1:-1").add(f.get(":-2, 1:-1"));
          Tensor around = column.add(f.get("1:-1, 2:")).add(f.get("1:-1, :-2"));
          Tensor lap = f.get(INNER).mul(4.0).sub(around);
          Tensor x =
              limited(
                  lap.get("1:, 1:-1").sub(lap.get(":-1, 1:-1")),
                  f.get("2:-1, 2:-2").sub(f.get("1:-2, 2:-2")));
          Tensor y =
              limited(
                  lap.get("1:-1, 1:").sub(lap.get("1:-1, :-1")),
                  f.get("2:-2, 2:-1").sub(f.get("2:-2, 1:-2")));
          Tensor net = x.get("1:").sub(x.get(":-1")).add(y.get(":, 1:")).sub(y.get(":, :-1"));
          return List.of(f.get("2:-2, 2:-2").sub(in.get(1).mul(net)));
        });
  }

  /** Updates the second grid from the first, and then the first from the second. */
  private static Program alternating(List<Tensor> grids, int count, BinaryOperator<Tensor> update) {
    return new Program(
        grids,
        count,
        in -> {
          Tensor b = update.apply(in.get(0), in.get(1));
          return List.of(update.apply(b, in.get(0)), b);
        });
  }

  private static Tensor added(Tensor tensor, String window, Tensor values) {
    return tensor.with(Index.of(window), tensor.get(window).add(values));
  }

  private static Tensor limited(Tensor flux, Tensor slope) {
    return where(greater(flux.mul(slope), 0), 0, flux);
  }

  private Tensor ramp(long rows, long columns, long offset, double scale) {
    Tensor down = world.split(0).arange(rows).reshape(rows, 1);
    return down.mul(world.replicated().arange(columns).add(offset)).div(scale);
  }
}
