package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import dev.tartan.codegen.elementwise.Operation.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the template of one real type's SIMD loops is filled with. */
final class VectorModel {
  private static final List<Type> CAST_TARGETS =
      List.of(Type.INT32, Type.INT64, Type.FLOAT32, Type.FLOAT64);

  private final Type type;
  private final List<Object> loops = new ArrayList<>();
  private final List<Object> exact = new ArrayList<>();
  private final List<Object> tests = new ArrayList<>();
  private final List<Object> series = new ArrayList<>();
  private final List<Object> folds = new ArrayList<>();
  private final List<Object> casts = new ArrayList<>();

  private VectorModel(Type type) {
    this.type = type;
  }

  static Map<String, Object> of(Type type, List<Operation> operations) {
    VectorModel model = new VectorModel(type);
    for (Operation operation : operations) {
      if (operation.loopType(type).orElse(null) == type) {
        model.addLoop(operation, operation.formula(type).orElseThrow().vector().apply(type));
      }
    }
    CAST_TARGETS.stream().filter(target -> target != type).forEach(model::addCast);
    if (type != Type.BOOL) {
      model.tests.add(
          Map.of("name", "toBool", "operands", List.of("x"), "value", "x.compare(NE, 0)"));
    }
    return model.toMap();
  }

  private Map<String, Object> toMap() {
    Map<String, Object> map = new HashMap<>();
    map.put("type", type);
    map.put("title", type.title());
    map.put("vector", type.vectorClass());
    map.put("boxed", boxed(type));
    map.put("elementBytes", type.bytes);
    map.put("truth", type != Type.BOOL);
    map.put("rows", IntStream.range(0, 8).mapToObj(row -> Map.of("row", row)).toList());
    map.put("pairs", ScalarModel.PAIRS);
    map.putAll(Map.of("loops", loops, "exact", exact, "tests", tests));
    map.putAll(Map.of("series", series, "folds", folds, "casts", casts));
    return map;
  }

  private void addLoop(Operation operation, Lanes lanes) {
    if (lanes.isAbsent()) {
      return;
    }
    Map<String, Object> loop =
        Map.of(
            "name", operation.name,
            "constant", operation.constant(),
            "operands", ScalarModel.operands(operation.arity),
            "steps", lanes.steps(),
            "value", lanes.value(),
            "inside", lanes.inside());
    loops.add(loop);
    (operation.result == Result.TRUTH ? tests : lanes.inside().isEmpty() ? exact : series)
        .add(loop);
    if (operation.folds()) {
      folds.add(loop);
    }
  }

  private void addCast(Type target) {
    // Below AVX-512, x86 has no vector conversion between longs and floating point.
    boolean needs512 =
        (type == Type.INT64 && target.isFloat()) || (type.isFloat() && target == Type.INT64);
    casts.add(
        Map.of(
            "name",
            "to" + target.title(),
            "constant",
            target,
            "needs512",
            needs512,
            "targetBytes",
            target.bytes,
            "targetBoxed",
            boxed(target),
            "targetVector",
            target.vectorClass(),
            "conversion",
            boxed(type).charAt(0) + "2" + boxed(target).charAt(0),
            "value",
            type == Type.UINT8 ? "x.add(256, x.lt(0))" : "x"));
  }

  private static String boxed(Type type) {
    return type == Type.INT32 ? "Integer" : Type.capitalized(type.primitive);
  }
}
