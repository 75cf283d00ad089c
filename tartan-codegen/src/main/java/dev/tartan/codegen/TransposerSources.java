package dev.tartan.codegen;

import static dev.tartan.codegen.Primitive.BYTE;
import static dev.tartan.codegen.Primitive.INT;
import static dev.tartan.codegen.Primitive.LONG;
import static dev.tartan.codegen.Primitive.SHORT;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Transposing kernels: a scalar one for each element size, and SIMD ones, the widest first, for the
 * sizes at which memory delivers elements faster than scalar code moves them.
 */
final class TransposerSources {
  private static final int BAND_ROWS = 8;

  private TransposerSources() {}

  static void write(SourceTree tree) throws IOException {
    for (var kernel :
        List.of(
            scalar(BYTE, 1), scalar(SHORT, 1), scalar(INT, 1), scalar(LONG, 1), scalar(LONG, 2))) {
      tree.write("copy." + kernel.get("name"), "ScalarTransposer", kernel);
    }
    var kernels = List.of(simd(INT, 8), simd(INT, 4), simd(SHORT, 8), simd(BYTE, 16));
    for (var kernel : kernels) {
      tree.write("simd." + kernel.get("name"), "Transposer", kernel);
    }
    tree.write("simd.Transposers", "Transposers", Map.of("kernels", kernels));
  }

  private static Map<String, Object> scalar(Primitive type, int wordsPerElement) {
    int bytes = type.bytes() * wordsPerElement;
    List<Map<String, Object>> words = new ArrayList<>();
    for (int to = 0; to < BAND_ROWS * bytes; to += type.bytes()) {
      words.add(Map.of("to", to, "row", to / bytes, "from", to % bytes));
    }
    Map<String, Object> model = new HashMap<>();
    model.put("name", "Scalar" + bytes + "Transposer");
    model.put("type", type);
    model.put("bytes", bytes);
    model.put("shift", Integer.numberOfTrailingZeros(bytes));
    model.put("rows", IntStream.range(0, BAND_ROWS).boxed().toList());
    model.put("words", words);
    return model;
  }

  private static Map<String, Object> simd(Primitive type, int lanes) {
    int stages = Integer.numberOfTrailingZeros(lanes);
    List<Map<String, Object>> blends = new ArrayList<>();
    for (int stage = 0; stage < stages; stage++) {
      for (int row = 0; row < lanes; row++) {
        int bit = 1 << stage;
        blends.add(
            Map.of(
                "stage",
                stage + 1,
                "previous",
                stage,
                "row",
                row,
                "partner",
                row ^ bit,
                "bit",
                bit));
      }
    }
    Map<String, Object> model = new HashMap<>();
    model.put("name", type.title() + lanes + "Transposer");
    model.put("type", type);
    model.put("boxed", ContractionSources.boxed(type));
    model.put("lanes", lanes);
    model.put("bits", lanes * type.bytes() * Byte.SIZE);
    model.put("rows", IntStream.range(0, lanes).boxed().toList());
    model.put("laneBits", IntStream.range(0, stages).mapToObj(stage -> 1 << stage).toList());
    model.put("stages", stages);
    model.put("blends", blends);
    return model;
  }
}
