package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.Monoid;
import dev.tartan.internal.IndexHandle;
import dev.tartan.internal.composite.Cell;

/**
 * A holder of a dense tensor that can be changed, while other threads read whole snapshots of it.
 *
 * <p>A write at integers and ranges costs only the elements written, unless a snapshot lives: then
 * the variable copies its contents first. A snapshot lives until its {@link Scope} closes or it is
 * released. The first write after {@link #of} or {@link #assign} copies too, and so does one
 * through an index tensor, a mask, or part of an axis that is cyclic or cut and reversed.
 *
 * <p>The variable belongs to no scope. Its memory is freed by {@link #close} or by the collector.
 */
public final class Variable implements AutoCloseable {
  private final Cell cell;

  private Variable(Cell cell) {
    this.cell = cell;
  }

  /** Returns a variable that holds these values. Copies nothing. Not collective. */
  public static Variable of(Tensor initial) {
    return new Variable(new Cell(value(initial)));
  }

  /**
   * Returns the present values as a tensor in the caller's scope, which no later write changes.
   * Copies nothing. Not collective: ranks see one state if they call it between the same writes.
   */
  public Tensor snapshot() {
    return tensor(cell.snapshot());
  }

  /** Holds another tensor from now on, of any shape and type. Copies nothing. Not collective. */
  public void assign(Tensor values) {
    cell.assign(value(values));
  }

  /** Changes the values as {@link Indexing#with(Tensor, Index, Tensor)} would. Collective. */
  public void set(Index index, Tensor values) {
    cell.update(IndexHandle.items(index), value(values), null);
  }

  /** Adds at an index, as {@link Indexing#scatter} would with a sum. Collective. */
  public void add(Index index, Tensor values) {
    cell.update(IndexHandle.items(index), value(values), Monoid.SUM);
  }

  /** Frees the contents, once no snapshot uses them. Snapshots stay valid. Not collective. */
  @Override
  public void close() {
    cell.close();
  }
}
