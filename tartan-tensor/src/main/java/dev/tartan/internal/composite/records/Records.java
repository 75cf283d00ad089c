package dev.tartan.internal.composite.records;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.records.Operators;
import dev.tartan.array.internal.records.RecordKernels;
import dev.tartan.array.internal.records.RecordType;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.contract.RecordEvaluation;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Spec;
import dev.tartan.plan.internal.spec.Subscripts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tensor of records, whose fields have one shape, distribution and storage, and the same entries.
 * Each operation is one opaque primitive on all fields.
 */
public record Records(RecordType type, List<Value> fields) {
  /** Casts tensors to the fields' types, and lines them up. */
  public static Records of(RecordType type, List<Value> given) {
    if (given.size() != type.names().size()) {
      throw new IllegalArgumentException(
          "%s has the fields %s, but got %d tensors".formatted(type, type.names(), given.size()));
    }
    List<Value> cast = new ArrayList<>();
    for (Value field : Worlds.common(given)) {
      String name = type + "." + type.names().get(cast.size());
      DType dtype = type.dtypes().get(cast.size());
      if (!keepsKind(field.dtype(), dtype)) {
        throw new IllegalArgumentException(
            "%s is %s and cannot take %s elements; convert them with astype"
                .formatted(name, dtype, field.dtype()));
      }
      if (field.storage() != (given.getFirst().isSparse() ? Storage.SPARSE : Storage.DENSE)) {
        throw new IllegalArgumentException(
            "the fields must be all dense or all sparse, which %s breaks; call toDense or toSparse"
                .formatted(name));
      }
      cast.add(field.astype(dtype));
    }
    long[] shape = broadcastShape(cast);
    List<TensorType> types = cast.stream().map(field -> field.type().withShape(shape)).toList();
    return new Records(type, apply("records", List.of(type), types, Fields::aligned, cast));
  }

  /** NumPy's rule "same_kind". */
  private static boolean keepsKind(DType from, DType to) {
    return from == DType.BOOL
        || (from.isInteger() && to != DType.BOOL)
        || (from.isFloating() && to.isFloating());
  }

  private static long[] broadcastShape(List<Value> fields) {
    return fields.stream().map(Value::shape).reduce(Axes::broadcast).orElseThrow();
  }

  private static List<Value> apply(
      String name,
      List<?> settings,
      List<TensorType> results,
      Opaque.Body body,
      List<Value> operands) {
    return Opaque.many(
        name, settings, results, body, Worlds.common(operands).toArray(Value[]::new));
  }

  private static List<TensorType> types(
      RecordType type, long[] shape, boolean sparse, @Nullable List<Scalar> fills) {
    List<TensorType> types = new ArrayList<>();
    for (DType dtype : type.dtypes()) {
      types.add(
          sparse
              ? TensorType.sparse(dtype, fills == null ? null : fills.get(types.size()), shape)
              : TensorType.dense(dtype, shape));
    }
    return types;
  }

  public boolean isSparse() {
    return fields.getFirst().isSparse();
  }

  public long[] shape() {
    return fields.getFirst().shape();
  }

  /** Returns the record that unstored entries hold. */
  public Object fill() {
    Require.sparse(fields.getFirst(), "fill");
    return type.record(
        fields.stream()
            .map(field -> field.fill() != null ? field.fill() : field.computed("fill").fill())
            .toList());
  }

  /** Returns the record at an index, on every rank. */
  public Object get(long... index) {
    long[] shape = shape();
    if (index.length != shape.length) {
      throw new IllegalArgumentException(
          "shape %s needs %d indices, not %d"
              .formatted(Axes.format(shape), shape.length, index.length));
    }
    Slice[] box = new Slice[shape.length];
    Arrays.setAll(box, axis -> new Slice(Axes.index(index[axis], shape[axis], axis), 1, 1));
    List<Scalar> scalars = new ArrayList<>();
    for (Value field : fields) {
      Value element = field.computed("get").slice(box).toDense().replicate().reshape();
      scalars.add(Scalar.of(DenseShard.of(element.computed("get")).array()));
    }
    return type.record(scalars);
  }

  public Records map(RecordType result, Function<Object, Object> function) {
    Opaque.Body body =
        in -> {
          List<Scalar> fills =
              isSparse() ? result.scalars(function.apply(new Records(type, in).fill())) : List.of();
          return computed(
              in, () -> RecordKernels.map(result, function, type, Fields.stored(in)), fills);
        };
    return new Records(
        result,
        apply(
            "map of records",
            List.of(type, result, function),
            types(result, shape(), isSparse(), null),
            body,
            fields));
  }

  public Records zip(
      RecordType result, Records other, BiFunction<Object, Object, Object> function) {
    List<Value> both = Stream.concat(fields.stream(), other.fields.stream()).toList();
    boolean sparse = isSparse() && other.isSparse();
    Opaque.Body body =
        in -> {
          List<Value> aligned = Fields.aligned(in);
          Records x = new Records(type, aligned.subList(0, fields.size()));
          Records y = new Records(other.type, aligned.subList(fields.size(), aligned.size()));
          List<Scalar> fills =
              sparse ? result.scalars(function.apply(x.fill(), y.fill())) : List.of();
          return computed(
              aligned,
              () ->
                  RecordKernels.zip(
                      result,
                      function,
                      x.type,
                      Fields.stored(x.fields),
                      y.type,
                      Fields.stored(y.fields)),
              fills);
        };
    return new Records(
        result,
        apply(
            "zip of records",
            List.of(type, other.type, result, function),
            types(result, broadcastShape(both), sparse, null),
            body,
            both));
  }

  private static List<Value> computed(
      List<Value> operands, Supplier<List<Strided>> kernel, List<Scalar> fills) {
    Value model = operands.getFirst();
    return Fields.like(model, ((RankWorld) model.world()).fallible(kernel), fills);
  }

  public Records toSparse(Object fill) {
    List<Scalar> fills = type.scalars(fill);
    Opaque.Body body =
        in -> {
          new Records(type, in).requireFill(fill, "toSparse: the tensor", "the fill asked for");
          return Fields.pruned(in, fills);
        };
    return new Records(
        type,
        apply(
            "toSparse of records", List.of(fill), types(type, shape(), true, fills), body, fields));
  }

  private void requireFill(Object wanted, String subject, String role) {
    List<Scalar> scalars = type.scalars(wanted);
    for (int field = 0; isSparse() && field < fields.size(); field++) {
      if (!scalars.get(field).sameNumber(requireNonNull(fields.get(field).fill()))) {
        throw new IllegalArgumentException(
            "%s is sparse with fill %s, but %s is %s; call withFill on its fields if its unstored entries mean that, or else toDense"
                .formatted(subject, fill(), role, wanted));
      }
    }
  }

  public Records reduce(Operators monoid, int... axes) {
    int[] all = AxisLists.range(0, shape().length);
    int[] kept = AxisLists.without(all, Axes.namedOrAll(axes, all.length));
    return contract(
        "reduce", Spec.ofLabels(List.of(Lists.of(all)), Lists.of(kept)), monoid, List.of(this));
  }

  public static Records einsum(Spec spec, Operators ring, List<Records> operands) {
    return contract("einsum " + Subscripts.quote(spec.text()), spec, ring, operands);
  }

  private static Records contract(String name, Spec spec, Operators ring, List<Records> operands) {
    RecordType type = ring.type();
    Equation equation = Equation.of(spec, operands.stream().map(Records::shape).toList());
    boolean sparse =
        Problem.Format.NATURAL.isSparse(
            equation, operands.stream().map(Records::isSparse).toList(), false, false);
    int width = type.names().size();
    for (Records operand : operands) {
      if (!operand.type.equals(type)) {
        throw new IllegalArgumentException(
            "%s: %s is over %s, not %s".formatted(name, ring.name(), type, operand.type));
      }
    }
    Opaque.Body body =
        in -> {
          List<List<Value>> factors = new ArrayList<>();
          for (int first = 0; first < in.size(); first += width) {
            List<Value> factor = in.subList(first, first + width);
            new Records(type, factor)
                .requireFill(
                    ring.zero(),
                    name + ": operand " + factors.size(),
                    "the zero of " + ring.name());
            factors.add(factor);
          }
          return Fields.aligned(new RecordEvaluation(spec, ring, factors).run());
        };
    List<TensorType> results =
        types(type, equation.shape(equation.written()), sparse, ring.zeros());
    return new Records(
        type,
        apply(
            name + " of records",
            List.of(spec, ring),
            results,
            body,
            operands.stream().flatMap(operand -> operand.fields.stream()).toList()));
  }
}
