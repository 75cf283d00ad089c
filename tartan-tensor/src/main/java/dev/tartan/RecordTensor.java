package dev.tartan;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.RecordMonoid;
import dev.tartan.array.RecordSemiring;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.records.Operators;
import dev.tartan.array.internal.records.RecordType;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.composite.records.Records;
import dev.tartan.plan.internal.spec.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * An immutable dense or sparse tensor whose elements are records of primitives. It is a tensor for
 * each field, and all of them lie alike.
 *
 * {@snippet :
 * record Paths(double distance, long count) {}
 * RecordTensor<Paths> edges = RecordTensor.of(Paths.class, lengths, counts);
 * Tensor ways = RecordTensor.einsum("ik,kj->ij", shortest, edges, edges).field("count");
 * }
 *
 * <p>Functions must be pure, safe to call from several threads, and the same on all ranks. If one
 * throws on some rank, all ranks throw.
 *
 * @param <R> a record whose components are of primitive types other than {@code char}
 */
public final class RecordTensor<R extends Record> {
  private final Class<R> type;
  private final Records records;

  private RecordTensor(Class<R> type, Records records) {
    this.type = type;
    this.records = records;
  }

  /**
   * Joins a tensor for each component, in their order. They broadcast together, and are cast to the
   * components' types unless that would turn fractions into integers or numbers into booleans. They
   * must be all dense or all sparse; a sparse result stores the entries that any of them stores,
   * and their fills make its fill. Collective.
   */
  public static <R extends Record> RecordTensor<R> of(Class<R> type, Tensor... fields) {
    return new RecordTensor<>(
        type, Records.of(RecordType.of(type), TensorHandle.valuesOf(List.of(fields))));
  }

  /**
   * Contracts tensors over a semiring, with the specs and the rules for storage of {@link Einsum}.
   * A sparse operand's fill must be the semiring's zero. Collective.
   */
  @SafeVarargs
  public static <R extends Record> RecordTensor<R> einsum(
      String spec, RecordSemiring<R> semiring, RecordTensor<R> first, RecordTensor<R>... others) {
    List<Records> operands = new ArrayList<>(List.of(first.records));
    for (RecordTensor<R> other : others) {
      operands.add(other.records);
    }
    return new RecordTensor<>(
        first.type,
        Records.einsum(Spec.of(requireNonNull(spec, "spec")), Operators.of(semiring), operands));
  }

  /** Returns the tensor of one component. Copies nothing, and is not collective. */
  public Tensor field(String name) {
    List<String> names = records.type().names();
    if (!names.contains(name)) {
      throw new IllegalArgumentException(
          "%s has no field '%s'; it has %s".formatted(records.type(), name, names));
    }
    return fields().get(names.indexOf(name));
  }

  /** Returns the tensors of all components, in their order. Not collective. */
  public List<Tensor> fields() {
    return TensorHandle.tensors(records.fields());
  }

  /** Returns the extents. Not collective. */
  public long[] shape() {
    return records.shape();
  }

  /** Returns whether only some entries are stored. Not collective. */
  public boolean isSparse() {
    return records.isSparse();
  }

  /** Returns the record that a sparse tensor's unstored entries hold. Not collective. */
  public R fill() {
    return type.cast(records.fill());
  }

  /** Returns the record at an index, which may count from the end, on every rank. Collective. */
  public R get(long... index) {
    return type.cast(records.get(index));
  }

  /** Applies a function to each element, and so to the fill of a sparse tensor. Collective. */
  @SuppressWarnings("unchecked") // It is handed only this tensor's records.
  public <S extends Record> RecordTensor<S> map(
      Class<S> result, Function<? super R, ? extends S> function) {
    return new RecordTensor<>(
        result,
        records.map(
            RecordType.of(result),
            (Function<Object, Object>) (Function<?, ?>) requireNonNull(function, "function")));
  }

  /**
   * Applies a function to the elements of two tensors, which broadcast together. The result is
   * sparse if both are, and then stores the entries that either stores. Collective.
   */
  @SuppressWarnings("unchecked") // It is handed only these tensors' records.
  public <U extends Record, S extends Record> RecordTensor<S> zip(
      Class<S> result,
      RecordTensor<U> other,
      BiFunction<? super R, ? super U, ? extends S> function) {
    return new RecordTensor<>(
        result,
        records.zip(
            RecordType.of(result),
            other.records,
            (BiFunction<Object, Object, Object>)
                (BiFunction<?, ?, ?>) requireNonNull(function, "function")));
  }

  /**
   * Combines the elements along some axes, or along all if none is given. A sparse tensor's fill
   * must be the monoid's identity, and the result is then sparse unless it is 0-d. Collective.
   */
  public RecordTensor<R> reduce(RecordMonoid<R> monoid, int... axes) {
    return new RecordTensor<>(type, records.reduce(Operators.of(monoid), axes));
  }

  /**
   * Applies one operation, such as a slice, a transpose or a redistribution, to each field, and
   * joins the results as {@link #of} does. Collective.
   */
  public RecordTensor<R> mapFields(UnaryOperator<Tensor> operation) {
    return of(type, fields().stream().map(operation).toArray(Tensor[]::new));
  }

  /**
   * Returns a sparse copy that stores only the records that differ from {@code fill}. If this
   * tensor is sparse, that must be its fill already. Collective.
   */
  public RecordTensor<R> toSparse(R fill) {
    return new RecordTensor<>(type, records.toSparse(type.cast(requireNonNull(fill, "fill"))));
  }

  /** Returns a dense copy with the fill written out, or this if dense. Collective. */
  public RecordTensor<R> toDense() {
    return isSparse() ? mapFields(Tensor::toDense) : this;
  }

  /** Describes the type, the shape and the distribution. Not collective. */
  @Override
  public String toString() {
    return "RecordTensor(%s, %s, %s%s)"
        .formatted(
            records.type(),
            Axes.format(shape()),
            isSparse() ? "sparse, " : "",
            records.fields().getFirst().distribution());
  }
}
