package dev.tartan.codegen;

import static dev.tartan.codegen.Primitive.DOUBLE;
import static dev.tartan.codegen.Primitive.FLOAT;
import static dev.tartan.codegen.Primitive.INT;
import static dev.tartan.codegen.Primitive.LONG;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The kernels of dense contraction, and the transposes that feed them. */
final class ContractionSources {
  private ContractionSources() {}

  static void write(SourceTree tree) throws IOException {
    TransposerSources.write(tree);
    tree.write(
        "contract.DoublePortableKernel", "PortableKernel", Map.of("wide", DOUBLE, "narrow", FLOAT));
    tree.write(
        "contract.LongPortableKernel", "PortableKernel", Map.of("wide", LONG, "narrow", INT));
    List<Map<String, Object>> kernels = new ArrayList<>();
    for (SemiringCode.Algebra algebra : SemiringCode.Algebra.values()) {
      for (Primitive type : List.of(DOUBLE, FLOAT, LONG, INT)) {
        Map<String, Object> kernel = new SemiringCode(algebra, type).model();
        tree.write("simd." + kernel.get("name"), "SemiringKernel", kernel);
        tree.write("contract." + kernel.get("twin"), "SemiringTwin", kernel);
        kernels.add(kernel);
      }
    }
    tree.write("contract.SemiringTwins", "SemiringTwins", Map.of("kernels", kernels));
    tree.write("simd.SemiringKernels", "SemiringKernels", Map.of("kernels", kernels));
  }

  /** The class that boxes a primitive. */
  static String boxed(Primitive type) {
    return type == INT ? "Integer" : type.title();
  }
}
