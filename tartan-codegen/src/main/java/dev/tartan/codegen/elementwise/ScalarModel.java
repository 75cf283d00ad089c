package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Operation.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the template of one type's scalar loops is filled with. */
final class ScalarModel {
  /** The order in which a fold combines eight rows: pairwise, leaving the result in row 0. */
  static final List<Map<String, Integer>> PAIRS =
      List.of(pair(0, 1), pair(2, 3), pair(4, 5), pair(6, 7), pair(0, 2), pair(4, 6), pair(0, 4));

  private final Type type;
  private final List<Object> kernels = new ArrayList<>();
  private final List<Object> casts = new ArrayList<>();
  private final List<Object> loops = new ArrayList<>();
  private final List<Object> folds = new ArrayList<>();

  private ScalarModel(Type type) {
    this.type = type;
  }

  static Map<String, Object> of(Type type, List<Operation> operations) {
    ScalarModel model = new ScalarModel(type);
    for (Operation operation : operations) {
      operation.loopType(type).ifPresent(loopType -> model.addKernel(operation, loopType));
    }
    for (Type target : Type.values()) {
      model.addCast(target);
    }
    return Map.of(
        "type", type,
        "title", type.title(),
        "kernels", model.kernels,
        "casts", model.casts,
        "loops", model.loops,
        "folds", model.folds);
  }

  static List<String> operands(int arity) {
    return List.of("x", "y", "z").subList(0, arity);
  }

  private void addKernel(Operation operation, Type loopType) {
    String value;
    if (loopType != type) {
      value = loopType.title() + "Loops.kernel(op)";
    } else if (operation.isPartwise(type)) {
      value = "Kernels.scalar(op, DType.%s).partwise(DType.%s)".formatted(type.realPart(), type);
    } else {
      value = ownKernel(operation, operation.formula(type).orElseThrow());
    }
    kernels.add(Map.of("constant", operation.constant(), "value", value));
  }

  private String ownKernel(Operation operation, Formula formula) {
    if (formula.isIdentity()) {
      return "Kernel.identity(DType.%s)".formatted(type);
    }
    String value = formula.scalar().replace("$BITS", String.valueOf(type.bytes * 8));
    Type result = operation.resultType(type);
    String stored = operation.result == Result.TRUTH ? "(" + value + ") ? 1 : 0" : value;
    addLoop(operation.name, operation.arity, result, stored);
    String loop = reference(operation.name);
    if (operation.folds()) {
      addFold(operation.name, value);
    }
    return "new Kernel(DType.%s, DType.%s, %s, %s)"
        .formatted(type, result, loop, operation.folds() ? loop + "Fold" : "null");
  }

  private void addCast(Type target) {
    String name = "to" + target.title();
    if (target != type) {
      addLoop(name, 1, target, converted(target));
    }
    String value = target == type ? "Kernel.identity(target).loop()" : reference(name);
    casts.add(Map.of("constant", target, "value", value));
  }

  private String converted(Type target) {
    if (target == Type.BOOL) {
      return (type.isComplex() ? "x.getReal() != 0 || x.getImaginary() != 0" : "x != 0")
          + " ? 1 : 0";
    }
    if (type.isComplex()) {
      return target.isComplex() ? "x" : "x.getReal()";
    }
    return target.isComplex() ? "Complex.ofCartesian((" + target.primitive + ") x, 0)" : "x";
  }

  private void addLoop(String name, int arity, Type result, String value) {
    List<?> operands =
        operands(arity).stream()
            .map(x -> Map.of("operand", x, "load", type.load(x + "s + i * " + type.bytes)))
            .toList();
    loops.add(
        Map.of(
            "name",
            name,
            "variable",
            type.variable(),
            "operands",
            operands,
            "store",
            result.store("out + i * " + result.bytes, value)));
  }

  private void addFold(String name, String value) {
    List<?> rows =
        IntStream.range(0, 8).mapToObj(row -> Map.of("row", row, "load", loadRow(row))).toList();
    folds.add(
        Map.of(
            "name",
            name,
            "variable",
            type.variable(),
            "first",
            loadRow(0),
            "next",
            loadRow("row"),
            "rows",
            rows,
            "pairs",
            PAIRS,
            "value",
            value,
            "store",
            type.store("out + i * " + type.bytes, "v0")));
  }

  private String loadRow(Object row) {
    return type.load("rows + " + row + " * step + i * " + type.bytes);
  }

  private String reference(String method) {
    return type.title() + "Loops::" + method;
  }

  private static Map<String, Integer> pair(int left, int right) {
    return Map.of("left", left, "right", right);
  }
}
