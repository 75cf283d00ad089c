package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import dev.tartan.codegen.elementwise.Operation.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the template of one type's SIMD loops is filled with. */
final class VectorModel {
  private static final List<Type> CAST_TARGETS =
      List.of(Type.INT32, Type.INT64, Type.FLOAT32, Type.FLOAT64);

  /** The order in which a fold combines eight rows: pairwise, leaving the result in row 0. */
  private static final List<Map<String, Integer>> PAIRS =
      List.of(pair(0, 1), pair(2, 3), pair(4, 5), pair(6, 7), pair(0, 2), pair(4, 6), pair(0, 4));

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
      if (!operation.isPartwise(type)) {
        model.addLoop(operation, operation.lanes(type));
      }
    }
    if (!type.isComplex()) {
      CAST_TARGETS.stream().filter(target -> target != type).forEach(model::addCast);
    }
    if (model.hasTruth()) {
      model.tests.add(
          Map.of("name", "toBool", "operands", List.of("x"), "value", "x.compare(NE, 0)"));
    }
    return model.toMap();
  }

  private boolean hasTruth() {
    return type != Type.BOOL && !type.isComplex();
  }

  private Map<String, Object> toMap() {
    Map<String, Object> map = new HashMap<>(type.model());
    map.put("truth", hasTruth());
    map.put("unsigned", type == Type.UINT8);
    map.put("rows", IntStream.range(0, 8).mapToObj(row -> Map.of("row", row)).toList());
    map.put("pairs", PAIRS);
    map.put(
        "distances", IntStream.iterate(1, d -> d * type.bytes < 64, d -> 2 * d).boxed().toList());
    map.putAll(Map.of("loops", loops, "exact", exact, "tests", tests));
    map.putAll(Map.of("series", series, "folds", folds, "casts", casts));
    return map;
  }

  private void addLoop(Operation operation, Lanes lanes) {
    if (lanes.isAbsent()) {
      return;
    }
    Type result = operation.resultType(type);
    List<String> operands = ScalarModel.operands(operation.arity);
    String at = "s + i * " + type.bytes;
    Map<String, Object> loop =
        Map.of(
            "name", operation.name,
            "constant", operation.constant(),
            "operands", operands,
            "loads", operands.stream().map(x -> VectorCode.load(type, x, x + at)).toList(),
            "steps", VectorCode.steps(lanes),
            "value", lanes.values().getFirst(),
            "inside", lanes.inside(),
            "resultBytes", result.bytes,
            "store", VectorCode.store(result, lanes.values(), "out + i * " + result.bytes));
    loops.add(loop);
    (operation.result == Result.TRUTH ? tests : lanes.inside().isEmpty() ? exact : series)
        .add(loop);
    if (operation.folds() && !type.isComplex()) {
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
            target.boxed(),
            "targetVector",
            target.vectorClass(),
            "conversion",
            type.boxed().charAt(0) + "2" + target.boxed().charAt(0),
            "value",
            type == Type.UINT8 ? "x.add(256, x.lt(0))" : "x"));
  }

  private static Map<String, Integer> pair(int left, int right) {
    return Map.of("left", left, "right", right);
  }
}
