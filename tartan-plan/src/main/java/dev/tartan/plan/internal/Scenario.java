package dev.tartan.plan.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.cost.Arithmetic;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Spec;
import dev.tartan.plan.internal.spec.Subscripts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * An einsum on operands that are only described, for planning without data.
 *
 * @param sizes the extent of each index
 * @param entries the entry counts of the sparse operands, by their position from 0
 */
public record Scenario(String spec, Map<String, Long> sizes, Map<Integer, Long> entries) {
  /**
   * The problem of these operands, each split evenly along its first axis that is long enough to
   * give every rank a part, or else along its longest.
   *
   * @throws IllegalArgumentException if the sizes or entry counts do not fit the spec
   */
  public Problem on(Machine machine, Arithmetic arithmetic) {
    Subscripts subscripts = Subscripts.parse(spec);
    List<long[]> shapes = shapes(subscripts);
    for (int operand : entries.keySet()) {
      if (operand < 0 || operand >= shapes.size()) {
        throw error("there is no operand " + operand + "; they are 0 to " + (shapes.size() - 1));
      }
    }
    List<Storage> operands = new ArrayList<>();
    for (long[] shape : shapes) {
      operands.add(storage(operands.size(), split(shape, machine.ranks()), arithmetic));
    }
    List<String> named =
        subscripts.output().stream().filter(index -> !index.equals(Subscripts.ELLIPSIS)).toList();
    if (named.stream().allMatch(index -> isInOperand(subscripts, index))) {
      return Problem.plain(Equation.of(spec, shapes), operands, arithmetic, machine);
    }
    // Only an addend can give a broadcast index its extent.
    long[] shape = named.stream().mapToLong(this::size).toArray();
    Storage addend = Storage.dense(split(shape, machine.ranks()), arithmetic.elementBytes(), false);
    return new Problem(
        Equation.of(Spec.of(spec), shapes, shape),
        operands,
        arithmetic,
        new Problem.Output(Problem.Format.NATURAL, null, addend, null, false),
        machine,
        Problem.defaultBudget(operands, machine));
  }

  private static boolean isInOperand(Subscripts subscripts, String index) {
    return subscripts.inputs().stream().anyMatch(term -> term.contains(index));
  }

  /**
   * Entry counts by position, from counts whose operands are named by position or by indices.
   * Digits that could be either are a position.
   */
  public static Map<Integer, Long> byPosition(String spec, Map<String, Long> entries) {
    List<String> terms =
        Subscripts.parse(spec).inputs().stream().map(term -> String.join("", term)).toList();
    Map<Integer, Long> counts = new HashMap<>();
    entries.forEach(
        (name, count) -> {
          List<Integer> spelled =
              IntStream.range(0, terms.size())
                  .filter(i -> terms.get(i).equals(name))
                  .boxed()
                  .toList();
          boolean isPosition =
              IntStream.range(0, terms.size()).mapToObj(Integer::toString).anyMatch(name::equals);
          if (!isPosition && !spelled.isEmpty()) {
            spelled.forEach(position -> counts.put(position, count));
          } else if (name.matches("[0-9]{1,9}")) {
            counts.put(Integer.parseInt(name), count);
          } else {
            throw Subscripts.error(
                spec,
                "entries are given for '"
                    + name
                    + "', which is neither a position nor the indices of an operand");
          }
        });
    return counts;
  }

  private List<long[]> shapes(Subscripts subscripts) {
    List<long[]> shapes = new ArrayList<>();
    for (List<String> term : subscripts.inputs()) {
      shapes.add(term.stream().mapToLong(this::size).toArray());
    }
    for (String name : sizes.keySet()) {
      if (!isInOperand(subscripts, name) && !subscripts.output().contains(name)) {
        throw error("a size is given for '" + name + "', which is not one of its indices");
      }
    }
    return shapes;
  }

  private long size(String name) {
    if (name.equals(Subscripts.ELLIPSIS)) {
      throw error("sizes alone do not say what '...' stands for; name those axes with letters");
    }
    Long size = sizes.get(name);
    if (size == null) {
      throw error("no size is given for index '" + name + "'");
    }
    if (size < 0) {
      throw error("index '" + name + "' has the negative size " + size);
    }
    return size;
  }

  private static Distribution split(long[] shape, int ranks) {
    int chosen = 0;
    for (int axis = 1; axis < shape.length && shape[chosen] < ranks; axis++) {
      chosen = shape[axis] > shape[chosen] ? axis : chosen;
    }
    return shape.length == 0
        ? Distribution.replicated(ranks, shape)
        : Distribution.split(ranks, chosen, shape);
  }

  private Storage storage(int operand, Distribution distribution, Arithmetic arithmetic) {
    Long stored = entries.get(operand);
    if (stored == null) {
      return Storage.dense(distribution, arithmetic.elementBytes(), false);
    }
    double elements = Distributions.elements(distribution);
    if (stored < 0 || (double) stored > elements) {
      throw error(
          "operand %s has %.0f elements, so it cannot store %s"
              .formatted(operand, elements, stored));
    }
    return Storage.sparse(distribution, arithmetic.elementBytes(), (double) stored);
  }

  private IllegalArgumentException error(String cause) {
    return Subscripts.error(spec, cause);
  }
}
