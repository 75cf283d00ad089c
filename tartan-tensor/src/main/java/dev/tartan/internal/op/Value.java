package dev.tartan.internal.op;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.spec.Spec;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The handle of a tensor, which has been computed or only recorded. Its methods that give values
 * build primitives, and hand them to the thread's interpreter.
 */
public interface Value {
  Ranks world();

  DType dtype();

  /** Returns where the elements lie. For a recorded value that may be a forecast. */
  Distribution distribution();

  Storage storage();

  /** Returns the value of what is not stored, or null if it is not known yet. */
  @Nullable Scalar fill();

  /** Returns this value with its elements, or refuses {@code call} if it is only recorded. */
  Value computed(String call);

  /** Reads a 0-d value. */
  default double toDouble() {
    return computed("toDouble").toDouble();
  }

  default TensorType type() {
    return new TensorType(dtype(), Lists.of(shape()), storage(), fill());
  }

  default long[] shape() {
    return distribution().shape();
  }

  default int ndim() {
    return distribution().ndim();
  }

  default long extent(int axis) {
    return distribution().extent(axis);
  }

  default long size() {
    return Axes.size(shape());
  }

  default boolean isReplicated() {
    return distribution().isReplicated();
  }

  default boolean isSparse() {
    return storage() == Storage.SPARSE;
  }

  default boolean isTiled() {
    return storage() == Storage.TILED;
  }

  default Value redistribute(Distribution target) {
    return new Move(target).on(this);
  }

  default Value resplit(int axis) {
    return redistribute(Distribution.split(world().size(), axis, shape()));
  }

  default Value replicate() {
    return redistribute(Distribution.replicated(world().size(), shape()));
  }

  default Value toDense() {
    return storage() == Storage.DENSE
        ? this
        : new Convert(Storage.DENSE, Scalar.zero(dtype())).on(this);
  }

  default Value astype(DType dtype) {
    return ElementMap.cast(this, dtype);
  }

  /** Here and below, the other operand is a value or a weak Java number. */
  default Value add(Object other) {
    return ElementMap.apply(Op.ADD, this, other);
  }

  default Value sub(Object other) {
    return ElementMap.apply(Op.SUBTRACT, this, other);
  }

  default Value mul(Object other) {
    return ElementMap.apply(Op.MULTIPLY, this, other);
  }

  default Value div(Object other) {
    return ElementMap.apply(Op.DIVIDE, this, other);
  }

  /** Applies an elementwise operation, of which this is the first operand. */
  default Value map(Op op, Object... others) {
    Object[] operands = new Object[others.length + 1];
    operands[0] = this;
    System.arraycopy(others, 0, operands, 1, others.length);
    return ElementMap.apply(op, operands);
  }

  default Value sum(int... axes) {
    return Fold.over(Fold.Kind.SUM, "sum", Fold.widened(this), ndim(), false, axes).on(this);
  }

  /** As {@code numpy.matmul}, for shapes that are known to fit. */
  default Value matmul(Value other) {
    String spec =
        other.ndim() == 1
            ? ndim() == 1 ? "k,k->" : "...ik,k->...i"
            : ndim() == 1 ? "k,...kj->...j" : "...ik,...kj->...ij";
    return Contract.product(Spec.of(spec), List.of(this, other));
  }

  default Value reshape(long... shape) {
    long[] resolved = View.Reshape.resolve(shape(), shape);
    return Arrays.equals(resolved, shape()) ? this : new View.Reshape(Lists.of(resolved)).on(this);
  }

  default Value transpose(int... axes) {
    return new View.Transpose(Lists.of(Axes.permutation(axes, ndim()))).on(this);
  }

  default Value swapAxes(int first, int second) {
    int[] order = Axes.moving(ndim(), 0);
    int a = Axes.normalize(first, order.length);
    int b = Axes.normalize(second, order.length);
    order[a] = b;
    order[b] = a;
    return transpose(order);
  }

  default Value slice(Slice... box) {
    return new View.Section(List.of(box)).on(this);
  }

  default Value slice(int axis, long start, long count) {
    return slice(Slice.allBut(shape(), Axes.normalize(axis, ndim()), new Slice(start, 1, count)));
  }

  /** Returns the value at one index of an axis, without that axis. */
  default Value select(int axis, long index) {
    return slice(axis, index, 1).dropAxes(axis);
  }

  default Value insertAxis(int axis) {
    return new View.InsertAxis(axis).on(this);
  }

  /** Removes axes of extent 1. */
  default Value dropAxes(int... axes) {
    return axes.length == 0 ? this : new View.DropAxes(Lists.of(axes)).on(this);
  }

  default Value broadcastTo(long... shape) {
    return View.Broadcast.of(shape(), shape).on(this);
  }
}
