package dev.tartan.codegen.elementwise;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A class that is made from the operation table, by expanding a template over a model. */
public record GeneratedClass(String name, String template, Object model) {

  /**
   * Returns the enum of operations, their derivatives, and each type's scalar loops, SIMD loops and
   * pieces.
   */
  public static List<GeneratedClass> all() {
    List<Operation> operations = OperationTable.operations();
    List<?> constants =
        operations.stream()
            .map(op -> Map.of("constant", op.constant(), "name", op.name, "arity", op.arity))
            .toList();
    List<GeneratedClass> classes = new ArrayList<>();
    classes.add(new GeneratedClass("elementwise.Op", "Op", Map.of("operations", constants)));
    classes.add(
        new GeneratedClass("elementwise.Derivatives", "Derivatives", SlopeModel.of(operations)));
    for (Type type : Type.values()) {
      String scalar = "elementwise." + type.title() + "Loops";
      classes.add(new GeneratedClass(scalar, "ScalarLoops", ScalarModel.of(type, operations)));
      String vector = "simd." + type.title() + "VectorLoops";
      classes.add(new GeneratedClass(vector, "VectorLoops", VectorModel.of(type, operations)));
      if (type != Type.BOOL) {
        String pieces = "simd." + type.title() + "Pieces";
        classes.add(new GeneratedClass(pieces, "Pieces", PieceModel.of(type, operations)));
      }
    }
    classes.add(new GeneratedClass("elementwise.LoopIndex", "LoopIndex", index()));
    return classes;
  }

  private static Map<String, Object> index() {
    return Map.of(
        "types",
        Arrays.stream(Type.values()).map(Type::model).toList(),
        "lookups",
        List.of(
            Map.of("kind", "Loop", "returns", "Loop", "keyType", "Op", "method", "loop"),
            Map.of("kind", "Fold", "returns", "Fold", "keyType", "Op", "method", "fold"),
            Map.of("kind", "RowFold", "returns", "RowFold", "keyType", "Op", "method", "rowFold"),
            Map.of("kind", "Cast", "returns", "Loop", "keyType", "DType", "method", "castTo")));
  }
}
