package dev.tartan.bench;

import static dev.tartan.Elementwise.square;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.bench.CompiledBench.Program;
import java.util.List;
import java.util.stream.Stream;

/** NPBench's flow in a cavity with a moving lid, line for line as in peers/npbench.py. */
final class CavityFlow {
  private static final int N = 201;
  private static final double RHO = 1;
  private static final double NU = 0.1;
  private static final double DX = 2.0 / (N - 1);
  private static final double DY = DX;
  private static final double DT = 0.1 / ((N - 1) * (N - 1));

  private static final Index INNER = Index.of("1:-1, 1:-1");
  private static final Index EAST = Index.of("1:-1, 2:");
  private static final Index WEST = Index.of("1:-1, :-2");
  private static final Index NORTH = Index.of("2:, 1:-1");
  private static final Index SOUTH = Index.of(":-2, 1:-1");

  private CavityFlow() {}

  static Program program(World world) {
    return new Program(
        Stream.generate(() -> world.split(0).zeros(DType.FLOAT64, N, N)).limit(3).toList(),
        100,
        in -> step(in.get(0), in.get(1), in.get(2)));
  }

  private static List<Tensor> step(Tensor u, Tensor v, Tensor pressure) {
    Tensor ux = u.get(EAST).sub(u.get(WEST)).div(2 * DX);
    Tensor uy = u.get(NORTH).sub(u.get(SOUTH)).div(2 * DY);
    Tensor vx = v.get(EAST).sub(v.get(WEST)).div(2 * DX);
    Tensor vy = v.get(NORTH).sub(v.get(SOUTH)).div(2 * DY);
    Tensor b =
        ux.add(vy).mul(1 / DT).sub(square(ux)).sub(uy.mul(vx).mul(2)).sub(square(vy)).mul(RHO);
    Tensor p = pressure;
    for (int i = 0; i < 20; i++) {
      p = relax(p, b);
    }
    Tensor pushX = p.get(EAST).sub(p.get(WEST)).mul(DT / (2 * RHO * DX));
    Tensor pushY = p.get(NORTH).sub(p.get(SOUTH)).mul(DT / (2 * RHO * DY));
    return List.of(
        walled(u, advanced(u, u, v, pushX), 1), walled(v, advanced(v, u, v, pushY), 0), p);
  }

  private static Tensor relax(Tensor old, Tensor b) {
    double weight = 2 * (DX * DX + DY * DY);
    Tensor across = old.get(EAST).add(old.get(WEST)).mul(DY * DY);
    Tensor mean = across.add(old.get(NORTH).add(old.get(SOUTH)).mul(DX * DX)).div(weight);
    Tensor p = old.with(INNER, mean.sub(b.mul(DX * DX * DY * DY / weight)));
    p = p.with(Index.of(":, -1"), p.get(":, -2"));
    p = p.with(Index.at(0), p.get("1"));
    p = p.with(Index.of(":, 0"), p.get(":, 1"));
    return Indexing.with(p, Index.at(-1), 0);
  }

  private static Tensor advanced(Tensor w, Tensor u, Tensor v, Tensor push) {
    Tensor c = w.get(INNER);
    Tensor carried =
        c.sub(u.get(INNER).mul(DT).div(DX).mul(c.sub(w.get(WEST))))
            .sub(v.get(INNER).mul(DT).div(DY).mul(c.sub(w.get(SOUTH))));
    Tensor across = w.get(EAST).sub(c.mul(2)).add(w.get(WEST)).mul(DT / (DX * DX));
    Tensor spread = across.add(w.get(NORTH).sub(c.mul(2)).add(w.get(SOUTH)).mul(DT / (DY * DY)));
    return carried.sub(push).add(spread.mul(NU));
  }

  private static Tensor walled(Tensor old, Tensor inner, double lid) {
    Tensor w = old.with(INNER, inner);
    for (String wall : List.of("0", ":, 0", ":, -1")) {
      w = Indexing.with(w, Index.of(wall), 0);
    }
    return Indexing.with(w, Index.at(-1), lid);
  }
}
