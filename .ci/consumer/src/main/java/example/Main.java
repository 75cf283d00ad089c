package example;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Einsum;
import dev.tartan.Fft;
import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.arrow.ArrowFiles;
import dev.tartan.io.TensorFiles;
import java.nio.file.Path;

/** Reaches every library that Tartan depends on: OpenBLAS, LAPACK and the formats. */
public final class Main {
  public static void main(String[] args) {
    World.run(
        world -> {
          Tensor counting = world.split(0).arange(1, 10).astype(FLOAT64).reshape(3, 3);
          for (String name : new String[] {"target/a.h5", "target/a.csv", "target/a.mtx.gz"}) {
            TensorFiles.write(counting, Path.of(name));
            counting = TensorFiles.read(world, Path.of(name));
          }
          ArrowFiles.write(counting.reshape(1, 3, 3), Path.of("target/a.arrow"), "counting");
          counting = ArrowFiles.read(world, Path.of("target/a.arrow")).reshape(3, 3);
          Tensor ones = world.split(0).ones(FLOAT64, 600, 600);
          Tensor two = Fft.irfft(Fft.rfft(world.full(FLOAT64, 2.0, 1, 1)), 1);
          world.println(
              "%d ranks: %s %d %s"
                  .formatted(
                      world.size(),
                      Einsum.of("ii->", counting).evaluate().toDouble(),
                      Einsum.of("ik,kj->ij", ones, ones).evaluate().sum().toLong(),
                      Linalg.det(two).toDouble()));
        });
  }
}
