package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Elementwise steps and folds over one index space, whose shape is given later. Each step has the
 * type rules and the bits of its eager kernel. Immutable, and equal to any program with equal
 * steps.
 */
public final class LoopProgram {
  final List<Step> steps;
  final List<Integer> results;
  private final List<DType> inputs;

  /** Collects a program's steps. Values are numbered, and equal steps get the same number. */
  public static final class Builder extends Values {
    private final List<Integer> results = new ArrayList<>();

    private Builder() {}

    /** Makes a value the next output. */
    public void output(int value) {
      Objects.checkIndex(value, steps.size());
      results.add(value);
    }

    public LoopProgram build() {
      return new LoopProgram(steps, results, inputs);
    }
  }

  private LoopProgram(List<Step> steps, List<Integer> results, List<DType> inputs) {
    this.steps = List.copyOf(steps);
    this.results = List.copyOf(results);
    this.inputs = List.copyOf(inputs);
  }

  public static Builder builder() {
    return new Builder();
  }

  public List<DType> inputs() {
    return inputs;
  }

  public List<DType> outputs() {
    return results.stream().map(value -> steps.get(value).type()).toList();
  }

  /**
   * Plans the program for a shape and for the layouts of its arrays.
   *
   * <p>An output may have stride 0 along the axes where its value does not vary, such as folded
   * ones. An output that varies along every axis may be exactly one of the inputs. It overlaps
   * nothing otherwise, and is not shifted.
   */
  public BoundLoop bind(long[] shape, List<Access> inputs, List<Access> outputs) {
    Graph graph = Graph.of(this, new Space(this, shape, inputs, outputs));
    return new PassPlanner(Unrolling.of(graph)).plan();
  }

  /**
   * Runs the program once, on arrays that broadcast to {@code shape}, and returns new ones. They
   * have extent 1 along the folded axes that their values do not vary along.
   */
  public List<Strided> evaluate(long[] shape, Strided... arrays) {
    List<Access> reads = new ArrayList<>();
    long[] addresses = new long[arrays.length + results.size()];
    for (Strided array : arrays) {
      if (reads.size() < inputs.size() && array.dtype() != inputs.get(reads.size())) {
        throw new IllegalArgumentException("the inputs must be " + inputs);
      }
      addresses[reads.size()] = array.address();
      reads.add(Access.of(array.layout().broadcastTo(shape).strides()));
    }
    List<Strided> outputs = new ArrayList<>();
    List<Access> writes = new ArrayList<>();
    for (int value : results) {
      Strided output = Strided.empty(steps.get(value).type(), shapeOf(value, shape, reads));
      addresses[arrays.length + outputs.size()] = output.address();
      outputs.add(output);
      writes.add(Access.of(output.layout().broadcastTo(shape).strides()));
    }
    try {
      bind(shape, reads, writes).run(addresses);
    } finally {
      Reference.reachabilityFence(arrays);
    }
    return outputs;
  }

  private long[] shapeOf(int value, long[] shape, List<Access> reads) {
    long[] result = shape.clone();
    for (int axis = 0; axis < shape.length; axis++) {
      boolean[] folded = new boolean[value + 1];
      boolean[] varies = new boolean[value + 1];
      for (int v = 0; v <= value; v++) {
        Step step = steps.get(v);
        for (int operand : step.operands()) {
          folded[v] |= folded[operand];
          varies[v] |= varies[operand];
        }
        if (step.action() instanceof Step.Input(int number)) {
          varies[v] = reads.get(number).strides()[axis] != 0;
        } else if (step.action() instanceof Step.Fold fold && fold.axes().contains(axis)) {
          folded[v] = true;
          varies[v] = false;
        }
      }
      result[axis] = (folded[value] && !varies[value]) ? 1 : shape[axis];
    }
    return result;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LoopProgram that
        && steps.equals(that.steps)
        && results.equals(that.results);
  }

  @Override
  public int hashCode() {
    return 31 * steps.hashCode() + results.hashCode();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (int value = 0; value < steps.size(); value++) {
      Step step = steps.get(value);
      text.append("%d: %s %s %s%n".formatted(value, step.type(), step.action(), step.operands()));
    }
    return text.append("outputs ").append(results).toString();
  }
}
