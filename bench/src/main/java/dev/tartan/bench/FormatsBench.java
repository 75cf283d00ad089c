package dev.tartan.bench;

import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.io.TensorFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Reads files that their formats' own libraries wrote. A case is named FORMAT-VARIANT. */
final class FormatsBench implements Suite {
  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    Path file = Suite.scratch(name + "." + name.substring(0, name.indexOf('-')));
    watch.measure(
        () -> TensorFiles.read(world, file),
        tensor -> tensor.astype(DType.FLOAT64).sum().toDouble());
  }
}
