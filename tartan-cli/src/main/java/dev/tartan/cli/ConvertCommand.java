package dev.tartan.cli;

import dev.tartan.Tensor;
import dev.tartan.io.TensorFiles;
import dev.tartan.io.internal.FileCalls;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    description = "Rewrites a tensor in the format that OUT's extension names.")
final class ConvertCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "IN",
      description = "A file, or FILE:name for one of its entries.")
  Path input = Path.of("");

  @Parameters(index = "1", paramLabel = "OUT", description = "The file to write.")
  Path output = Path.of("");

  @Option(names = "--all", description = "Converts every numeric entry, into one checkpoint.")
  boolean all;

  @Mixin Ranks ranks = new Ranks();
  @Mixin ReadFlags reading = new ReadFlags();
  @Mixin WriteFlags writing = new WriteFlags();

  @Override
  public Integer call() {
    return ranks.run(
        ProgressBars.around(
            world -> {
              FileCalls.checkWritable(world, output);
              if (all) {
                Map<String, Tensor> tensors = new TreeMap<>(reading.readAll(world, input));
                tensors.replaceAll((_, tensor) -> FileCalls.fitted(tensor, output));
                TensorFiles.writeAll(tensors, output, writing.options());
              } else {
                TensorFiles.write(
                    FileCalls.fitted(reading.read(world, input), output),
                    output,
                    writing.options());
              }
            }));
  }
}
