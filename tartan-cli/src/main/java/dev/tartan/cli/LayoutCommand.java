package dev.tartan.cli;

import dev.tartan.array.DType;
import dev.tartan.cli.draw.Drawing;
import dev.tartan.cuda.internal.PermutationKernel;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.DistributionText;
import java.io.Console;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Draws layouts and the moves between them, or prints a permutation's GPU kernel. */
@Command(
    name = "layout",
    description = "Draws who holds which element; given two layouts, also what moves.",
    footer = {
      "%nExamples:",
      "  tartan layout 8/ranks,6 8,6/ranks --mesh ranks=3",
      "  tartan layout '8/x,8/y%%2' --mesh x=2,y=2 --svg tiles.svg",
      "  tartan layout 'offset=[1,2] x=[4] -> i=8' 'offset=[4,2] x=[1] -> i=8'",
      "  tartan layout 1000,600 --permute 1,0 --dtype float32"
    })
final class LayoutCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec command;

  @Parameters(
      arity = "1..2",
      paramLabel = "LAYOUT",
      description = {
        "A distribution lists its axes: 8 is whole, 8/x in blocks over mesh axis x, 8/x+y over"
            + " both, 8/x[0,3,8] at stated boundaries, 8/x%%2 cyclic in blocks of 2.",
        "A linear layout lists the image of each input bit, then the outputs' sizes."
      })
  List<String> layouts = new ArrayList<>();

  @Option(
      names = "--mesh",
      paramLabel = "NAME=SIZE,...",
      description = "The mesh of distributions that name none with 'on' (default: ranks=4).")
  String mesh = "ranks=4";

  @Option(names = "--svg", paramLabel = "FILE", description = "Also writes the picture as SVG.")
  @Nullable Path svg;

  @Option(
      names = "--color",
      negatable = true,
      description = "Colours the picture (default: on a terminal, unless NO_COLOR is set).")
  @Nullable Boolean color;

  @Option(
      names = "--permute",
      split = ",",
      paramLabel = "AXIS",
      description = "Takes LAYOUT as a shape, and prints the CUDA kernel for this order of axes.")
  int @Nullable [] permutation;

  @Option(names = "--dtype", description = "The kernel's element type (default: float64).")
  DType dtype = DType.FLOAT64;

  @Override
  public Integer call() throws IOException {
    Mesh defaultMesh = DistributionText.parseMesh(mesh);
    if (permutation != null) {
      Distribution shape = DistributionText.parse(layouts.getFirst(), defaultMesh);
      if (command != null && (layouts.size() > 1 || svg != null || !shape.isReplicated())) {
        throw new ParameterException(
            command.commandLine(), "--permute takes one plain shape, such as 8,6, and no --svg");
      }
      System.out.print(
          PermutationKernel.plan(shape.shape(), permutation, dtype.byteSize()).source());
      return 0;
    }
    Drawing drawing = Drawing.of(layouts, defaultMesh);
    if (svg != null) {
      try (OutputStream file = new FileOutputStream(svg.toFile())) {
        file.write(drawing.svg().getBytes(StandardCharsets.UTF_8));
      }
    }
    System.out.print(drawing.text(color == null ? isColourTerminal() : color));
    return 0;
  }

  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  private static boolean isColourTerminal() {
    Console console = System.console();
    return console != null
        && console.isTerminal()
        && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
  }
}
