package dev.tartan.bench;

import dev.tartan.Elementwise;
import dev.tartan.Fft;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** Fourier transforms: Tartan's side of {@code suites/fft.py}. */
final class FftBench implements Suite {
  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    String[] words = name.split(" ", -1);
    long[] shape = Arrays.stream(words[1].split("x", -1)).mapToLong(Long::parseLong).toArray();
    Tensor x = Operands.operand(world, DType.valueOf(words[2].toUpperCase(Locale.ROOT)), shape);
    int[] axes = IntStream.range(shape.length - Integer.parseInt(words[3]), shape.length).toArray();
    watch.measure(
        switch (words[0]) {
          case "fft" -> () -> Fft.fftn(x, axes);
          case "rfft" -> () -> Fft.rfftn(x, axes);
          default -> () -> Fft.irfftn(x, 2 * x.extent(-1) - 2, axes);
        },
        FftBench::checksum);
  }

  private static double checksum(Tensor result) {
    Tensor sizes = Elementwise.abs(result.reshape(-1).astype(DType.COMPLEX128));
    return sizes.mul(sizes).mul(result.world().arange(result.size()).add(1)).sum().toDouble();
  }
}
