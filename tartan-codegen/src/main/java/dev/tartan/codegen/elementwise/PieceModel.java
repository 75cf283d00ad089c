package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import dev.tartan.codegen.elementwise.Operation.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the template of one type's pieces, from which fused loops are spliced, is filled with. */
final class PieceModel {
  private static final Pattern CALL = Pattern.compile("\\.\\w+\\(");

  private PieceModel() {}

  static Map<String, Object> of(Type type, List<Operation> operations) {
    List<Object> pieces = new ArrayList<>();
    for (Operation operation : operations) {
      Lanes lanes = operation.lanes(type);
      if (!lanes.isAbsent()) {
        pieces.add(piece(type, operation, lanes));
      }
    }
    Map<String, Object> model = new HashMap<>(type.model());
    model.put("pieces", pieces);
    model.put("parts", type.parts("").stream().map(part -> Map.of("part", part)).toList());
    model.put("x", parameters(type, List.of("x")));
    model.put("y", parameters(type, List.of("y")));
    model.put("first", type.parts("x").getFirst());
    model.put("load", VectorCode.load(type, "x", "address"));
    model.put("store", VectorCode.store(type, type.parts("x"), "address"));
    model.put("maskBoxed", type.maskType().boxed());
    model.put("toMask", toMask(type));
    model.put("fromMask", type.maskType() == type.realPart() ? "" : ".cast(SPECIES)");
    model.put("carriesMasks", type.maskType() == type);
    model.put("float", type.isFloat());
    return model;
  }

  /** The calls to the Vector API in a formula, each of which the JIT has to inline. */
  static long calls(Lanes lanes) {
    return CALL.matcher(VectorCode.steps(lanes) + lanes.values() + lanes.inside())
        .results()
        .count();
  }

  private static Map<String, Object> piece(Type type, Operation operation, Lanes lanes) {
    String suffix = operation.result == Result.TRUTH ? toMask(type) : "";
    return Map.of(
        "name", operation.name,
        "parameters", parameters(type, ScalarModel.operands(operation.arity)),
        "steps", VectorCode.steps(lanes),
        "guarded", !lanes.inside().isEmpty(),
        "inside", lanes.inside(),
        "results", lanes.values().stream().map(value -> value + suffix).toList());
  }

  private static String toMask(Type type) {
    Type carrier = type.maskType();
    return carrier == type.realPart() ? "" : ".cast(%sPieces.SPECIES)".formatted(carrier.title());
  }

  private static String parameters(Type type, List<String> operands) {
    return operands.stream()
        .flatMap(operand -> type.parts(operand).stream())
        .map(name -> type.vectorClass() + " " + name)
        .collect(Collectors.joining(", "));
  }
}
