package dev.tartan.codegen;

import static dev.tartan.codegen.Primitive.BYTE;
import static dev.tartan.codegen.Primitive.INT;
import static dev.tartan.codegen.Primitive.LONG;
import static dev.tartan.codegen.Primitive.SHORT;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** In-register transposes: for each element size, one for each vector width, the widest first. */
final class TransposerSources {
  private TransposerSources() {}

  static void write(SourceTree tree) throws IOException {
    List<Map<String, Object>> kernels =
        List.of(
            model(LONG, 8),
            model(LONG, 4),
            model(LONG, 2),
            model(INT, 16),
            model(INT, 8),
            model(INT, 4),
            model(SHORT, 16),
            model(SHORT, 8),
            model(BYTE, 16));
    for (Map<String, Object> kernel : kernels) {
      tree.write("simd." + kernel.get("name"), "Transposer", kernel);
    }
    tree.write("simd.Transposers", "Transposers", Map.of("kernels", kernels));
  }

  private static Map<String, Object> model(Primitive type, int lanes) {
    int stages = Integer.numberOfTrailingZeros(lanes);
    List<Map<String, Object>> shuffles = new ArrayList<>();
    for (int stage = 1; stage <= stages; stage++) {
      for (int row = 0; row < lanes; row++) {
        shuffles.add(
            Map.of(
                "stage",
                stage,
                "previous",
                stage - 1,
                "row",
                row,
                "half",
                row % 2 == 0 ? "LOW" : "HIGH",
                "first",
                row / 2,
                "second",
                row / 2 + lanes / 2));
      }
    }
    return Map.of(
        "name",
        type.title() + lanes + "Transposer",
        "type",
        type,
        "boxed",
        ContractionSources.boxed(type),
        "narrow",
        type.bytes() < Integer.BYTES,
        "lanes",
        lanes,
        "bits",
        lanes * type.bytes() * Byte.SIZE,
        "rows",
        IntStream.range(0, lanes).boxed().toList(),
        "stages",
        stages,
        "shuffles",
        shuffles);
  }
}
