package dev.tartan.plan.internal.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A spec bound to shapes: every axis has a label, a small integer, and every label one extent.
 * Equations are compared by identity, so whoever caches plans caches these first.
 *
 * <p>Broadcasting needs no more than this. An axis of size 1 that stretches against a longer index
 * has a label of its own, and summing over that one element drops the axis.
 */
public final class Equation {
  private final Spec spec;
  private final List<Input> inputs;
  private final Labels written;
  private final Labels output;
  private final List<Index> indices;

  /** An operand's labels, and whether the spec gives it exactly the output's indices. */
  record Input(Labels labels, boolean carriesOutput) {}

  /** What a label stands for, with the operand that settled its extent. */
  record Index(String name, long extent, int operand) {}

  Equation(Spec spec, List<Input> inputs, Labels written, List<Index> indices) {
    this.spec = spec;
    this.inputs = List.copyOf(inputs);
    this.written = written;
    this.output =
        written
            .union(Labels.NONE)
            .filter(label -> inputs.stream().anyMatch(input -> input.labels().contains(label)));
    this.indices = List.copyOf(indices);
  }

  /** As {@link #of(Spec, List)}, for NumPy's notation. */
  public static Equation of(String spec, List<long[]> shapes) {
    return of(Spec.of(spec), shapes);
  }

  /**
   * Parses {@code spec} and binds it to the operands' shapes.
   *
   * @throws IllegalArgumentException if the spec is malformed or the shapes do not fit it
   */
  public static Equation of(Spec spec, List<long[]> shapes) {
    return of(spec, shapes, null);
  }

  /** The same, where an addend of this shape gives the extents that only the output has. */
  public static Equation of(Spec spec, List<long[]> shapes, long @Nullable [] addend) {
    return new Binder(Subscripts.parse(spec), shapes, addend).bind();
  }

  /** The spec as the user wrote it. */
  public String spec() {
    return spec.text();
  }

  /** How many operands there are. */
  public int operandCount() {
    return inputs.size();
  }

  /** The labels of an operand. */
  public Labels input(int operand) {
    return inputs.get(operand).labels();
  }

  /** Whether the spec gives an operand exactly the output's indices, in any order. */
  public boolean carriesOutput(int operand) {
    return inputs.get(operand).carriesOutput();
  }

  /** The labels of the result's axes. One may repeat, or be in no operand. */
  public Labels written() {
    return written;
  }

  /** Whether the result has more axes than the product, which is put on a diagonal or broadcast. */
  public boolean spreads() {
    return written.count() > output.count();
  }

  /** The labels of the product: those of the result that some operand has, each once. */
  public Labels output() {
    return output;
  }

  /** Labels run from 0 to one less than this. */
  public int labelCount() {
    return indices.size();
  }

  /** The size of the axes that carry {@code label}. */
  public long extent(int label) {
    return indices.get(label).extent();
  }

  /** The shape of a tensor with these labels. */
  public long[] shape(Labels labels) {
    return labels.stream().mapToLong(this::extent).toArray();
  }

  /** The elements of a dense tensor with these labels, which may pass 2^63. */
  public double size(Labels labels) {
    return labels.size(label -> (double) extent(label));
  }

  /**
   * A label's index. An axis of an ellipsis is its number in brackets, and a stretched axis is "1",
   * or "[]" if an index has that name.
   */
  public String name(int label) {
    return indices.get(label).name();
  }

  /** The labels as a term of a spec. */
  public String name(Labels labels) {
    return spec.format(labels.stream().mapToObj(this::name).toList());
  }

  /** The exception for a fault in this einsum's arguments. */
  public IllegalArgumentException error(String cause) {
    return Subscripts.error(spec(), cause);
  }
}
