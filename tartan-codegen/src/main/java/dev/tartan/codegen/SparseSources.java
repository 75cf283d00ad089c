package dev.tartan.codegen;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The loops over sparse operands: scalar ones for each carrier, and SIMD ones along dense runs. */
final class SparseSources {
  private SparseSources() {}

  static void write(SourceTree tree) throws IOException {
    writeLoops(tree, "Long", "long", "LongBinaryOperator", "applyAsLong");
    writeLoops(tree, "Double", "double", "DoubleBinaryOperator", "applyAsDouble");
    writeLoops(tree, "Complex", "Complex", "Complex.Operator", "apply");
    for (Primitive lane :
        List.of(Primitive.INT, Primitive.LONG, Primitive.FLOAT, Primitive.DOUBLE)) {
      Map<String, Object> model =
          Map.of(
              "title", lane.title(),
              "keyword", lane.keyword(),
              "bytes", lane.bytes(),
              "boxed", lane == Primitive.INT ? "Integer" : lane.title());
      tree.write("simd." + lane.title() + "SparseLanes", "sparse/SparseLanes", model);
    }
  }

  private static void writeLoops(
      SourceTree tree, String title, String carrier, String operator, String apply)
      throws IOException {
    Map<String, Object> model =
        Map.of(
            "title", title,
            "carrier", carrier,
            "operator", operator,
            "apply", apply,
            "primitive", !carrier.equals(title));
    tree.write("sparse." + title + "SparseLoops", "sparse/SparseLoops", model);
  }
}
