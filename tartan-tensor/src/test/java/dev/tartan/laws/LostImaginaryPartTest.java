package dev.tartan.laws;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.testkit.Subprocess;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Putting a complex value into a real tensor warns, once in a process. */
class LostImaginaryPartTest {
  private static final String START = "the lossy calls start";

  /** Makes calls that lose nothing, and then the named call twice. */
  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      Tensor x = World.local().of(new double[] {1, 2});
      Tensor z = Elementwise.complex(x, x);
      Tensor at = World.local().arange(2);
      Object _ =
          List.of(
              Elementwise.real(z),
              Elementwise.abs(z),
              z.astype(DType.COMPLEX64),
              z.astype(DType.BOOL),
              z.with(Index.all(), x));
      System.err.println(START);
      for (int time = 0; time < 2; time++) {
        Tensor _ =
            switch (arguments[0]) {
              case "astype" -> z.astype(DType.FLOAT64);
              case "sparse" -> z.toSparse().astype(DType.INT32);
              case "with" -> x.with(Index.all(), z);
              case "putAlongAxis" -> Indexing.putAlongAxis(x, at, z, 0);
              default -> Indexing.scatter(x, Index.of(at), z, Monoid.SUM);
            };
      }
    }
  }

  @Test
  void warnsOnce() {
    Sweep sweep = new Sweep("warning");
    for (String call : List.of("astype", "sparse", "with", "putAlongAxis", "scatter")) {
      String log =
          Subprocess.java(List.of("-XX:TieredStopAtLevel=1"), Program.class, call)
              .run()
              .succeeded()
              .err();
      List<String> lines =
          log.lines().filter(line -> line.contains("imaginary") || line.equals(START)).toList();
      if (lines.size() != 2 || !lines.getFirst().equals(START)) {
        sweep.note(
            call, "expected one warning of the imaginary part", Optional.of(lines.toString()));
      }
    }
    sweep.assertNoFaults();
  }
}
