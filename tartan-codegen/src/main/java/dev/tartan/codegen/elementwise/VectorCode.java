package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import java.util.List;
import java.util.stream.Collectors;

/** Statements that the SIMD loops and the pieces of fused loops have in common. */
final class VectorCode {
  private static final String NEXT_LINE = "\n      ";

  private VectorCode() {}

  /** Defines the vector {@code name}, or the two that hold its real and imaginary parts. */
  static String load(Type type, String name, String address) {
    String read = type.vectorClass() + ".fromMemorySegment(SPECIES, Raw.MEMORY, %s, ORDER)";
    if (!type.isComplex()) {
      return "var %s = %s;".formatted(name, read.formatted(address));
    }
    return String.join(
        NEXT_LINE,
        "var %sLow = %s;".formatted(name, read.formatted(address)),
        "var %sHigh = %s;".formatted(name, read.formatted(address + " + STEP")),
        "var %sr = %s.selectFrom(%1$sLow, %1$sHigh);".formatted(name, order(type, "EVEN")),
        "var %si = %s.selectFrom(%1$sLow, %1$sHigh);".formatted(name, order(type, "ODD")));
  }

  /** Stores a vector, or interleaves the two parts of complex numbers. */
  static String store(Type type, List<String> values, String address) {
    String write = "%s.intoMemorySegment(Raw.MEMORY, %s, ORDER);";
    if (!type.isComplex()) {
      return write.formatted(values.getFirst(), address);
    }
    String zip = "%s.selectFrom(resultReal, resultImaginary)";
    return String.join(
        NEXT_LINE,
        "var resultReal = %s;".formatted(values.getFirst()),
        "var resultImaginary = %s;".formatted(values.getLast()),
        write.formatted(zip.formatted(order(type, "LOW")), address),
        write.formatted(zip.formatted(order(type, "HIGH")), address + " + STEP"));
  }

  static String steps(Lanes lanes) {
    return lanes.steps().stream()
        .map(step -> "var %s = %s;".formatted(step.name(), step.value()) + NEXT_LINE)
        .collect(Collectors.joining());
  }

  private static String order(Type type, String name) {
    return "Interleaving.%s_%s".formatted(name, type.realPart());
  }
}
