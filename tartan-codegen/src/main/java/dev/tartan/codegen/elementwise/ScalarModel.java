package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import dev.tartan.codegen.elementwise.Operation.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the template of one type's scalar loops is filled with. */
final class ScalarModel {
  private final Type type;
  private final List<Object> kernels = new ArrayList<>();
  private final List<Object> casts = new ArrayList<>();
  private final List<Object> loops = new ArrayList<>();
  private final List<Object> folds = new ArrayList<>();
  private final List<Object> sizes = new ArrayList<>();

  private ScalarModel(Type type) {
    this.type = type;
  }

  static Map<String, Object> of(Type type, List<Operation> operations) {
    ScalarModel model = new ScalarModel(type);
    for (Operation operation : operations) {
      operation.loopType(type).ifPresent(loopType -> model.addKernel(operation, loopType));
      Lanes lanes = operation.lanes(type);
      if (!lanes.isAbsent()) {
        long calls = Math.max(1, PieceModel.calls(lanes));
        model.sizes.add(Map.of("constant", operation.constant(), "calls", calls));
      }
    }
    for (Type target : Type.values()) {
      model.addCast(target);
    }
    Map<String, Object> map = new HashMap<>(type.model());
    map.putAll(Map.of("kernels", model.kernels, "casts", model.casts, "loops", model.loops));
    map.putAll(Map.of("folds", model.folds, "sizes", model.sizes));
    map.put("loadAt", type.load("at"));
    map.put("storeAt", type.store("at", "value"));
    return map;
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
    Lanes lanes = operation.lanes(type);
    addLoop(
        operation.name,
        lanes.defining()
            ? followLanes(operation.arity, lanes, result, stored)
            : body(operation.arity, result, stored));
    String loop = reference(operation.name);
    if (operation.folds()) {
      addFold(operation, value);
    }
    return "new Kernel(DType.%s, DType.%s, %s, %s)"
        .formatted(type, result, loop, operation.folds() ? loop + "Fold" : "null");
  }

  private void addCast(Type target) {
    String name = "to" + target.title();
    if (target != type) {
      addLoop(name, body(1, target, converted(target)));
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

  private void addLoop(String name, List<String> statements) {
    loops.add(Map.of("name", name, "statements", statements));
  }

  private List<String> body(int arity, Type result, String value) {
    List<String> statements = new ArrayList<>();
    for (String x : operands(arity)) {
      statements.add("%s %s = %s;".formatted(type.variable(), x, type.load(address(x))));
    }
    statements.add(result.store("out + i * " + result.bytes, value));
    return statements;
  }

  /** Computes one lane of the vector formula, and {@code elsewhere} where that does not hold. */
  private List<String> followLanes(int arity, Lanes lanes, Type result, String elsewhere) {
    Type part = type.realPart();
    List<String> statements = new ArrayList<>();
    for (String x : operands(arity)) {
      int offset = 0;
      for (String name : type.parts(x)) {
        statements.add("var %s = %s;".formatted(name, part.load(address(x) + " + " + offset)));
        offset += part.bytes;
      }
    }
    for (Formula.Variable step : lanes.steps()) {
      statements.add("var %s = %s;".formatted(step.name(), OneLane.of(step.value(), type)));
    }
    if (!lanes.inside().isEmpty()) {
      List<String> body = body(arity, result, elsewhere);
      statements.add("if (!%s) {".formatted(OneLane.of(lanes.inside(), type)));
      statements.addAll(type.isComplex() ? body : List.of(body.getLast()));
      statements.add("continue; }");
    }
    int offset = 0;
    for (String value : lanes.values()) {
      String address = "out + i * %d + %d".formatted(result.bytes, offset);
      statements.add(part.store(address, OneLane.of(value, type)));
      offset += part.bytes;
    }
    return statements;
  }

  private String address(String operand) {
    return operand + "s + i * " + type.bytes;
  }

  private void addFold(Operation operation, String value) {
    folds.add(Map.of("name", operation.name, "constant", operation.constant(), "value", value));
  }

  private String reference(String method) {
    return type.title() + "Loops::" + method;
  }
}
