package dev.tartan.bench;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/** The contractions of the TCCG benchmark. Its table is column-major, so each term is reversed. */
final class TccgBench implements Suite {
  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    String[] words = name.split(" ", -1);
    DType dtype = words[2].equals("float64") ? DType.FLOAT64 : DType.FLOAT32;
    Map<Integer, Long> sizes = sizes(words[1], dtype == DType.FLOAT64 ? 4 : 5);
    // Reversed, "c-a-b" lists the terms as b, a, c.
    String[] terms = new StringBuilder(words[1]).reverse().toString().split("-", -1);
    Tensor a = Operands.operand(world, dtype, terms[1].chars().mapToLong(sizes::get).toArray());
    Tensor b = Operands.operand(world, dtype, terms[0].chars().mapToLong(sizes::get).toArray());
    String spec = terms[1] + "," + terms[0] + "->" + terms[2];
    watch.measure(() -> Einsum.of(spec, a, b).evaluate(), Operands::secondSlab);
  }

  private static Map<Integer, Long> sizes(String contraction, int column) throws IOException {
    Map<Integer, Long> sizes = new HashMap<>();
    for (String line : Files.readAllLines(Suite.data("contractions/tccg.tsv"))) {
      String[] columns = line.split("\t", -1);
      if (columns[1].equals(contraction)) {
        for (String size : columns[column].split(",", -1)) {
          sizes.put(size.codePointAt(0), Long.parseLong(size.substring(2)));
        }
      }
    }
    return sizes;
  }
}
