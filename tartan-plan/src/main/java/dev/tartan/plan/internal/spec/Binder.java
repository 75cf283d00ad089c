package dev.tartan.plan.internal.spec;

import static dev.tartan.plan.internal.spec.Subscripts.ELLIPSIS;
import static java.util.Objects.requireNonNull;

import dev.tartan.plan.internal.spec.Equation.Index;
import dev.tartan.plan.internal.spec.Equation.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks a spec against the operands' shapes, expands ellipses, and numbers the indices. */
final class Binder {
  private final Subscripts subscripts;
  private final List<long[]> shapes;
  private final long @Nullable [] addend;

  // A symbol is the name of an index or, for the nth axis of the ellipsis, "[n]".
  private final Map<String, Integer> labelBySymbol = new HashMap<>();
  private final List<Index> indices = new ArrayList<>();

  Binder(Subscripts subscripts, List<long[]> shapes, long @Nullable [] addend) {
    this.addend = addend;
    this.subscripts = subscripts;
    this.shapes = shapes;
  }

  Equation bind() {
    // A fault of the spec is named before any fault of the shapes.
    for (String symbol : subscripts.output()) {
      if (addend == null
          && !symbol.equals(ELLIPSIS)
          && subscripts.inputs().stream().noneMatch(term -> term.contains(symbol))) {
        throw error(
            "output index '"
                + symbol
                + "' is in no operand, and there is no addend (plus) to give its extent");
      }
    }
    int count = subscripts.inputs().size();
    if (count != shapes.size()) {
      throw error("it names " + plural(count, "operand", "operands") + " but got " + shapes.size());
    }
    int broadcastAxes = 0;
    for (int operand = 0; operand < count; operand++) {
      broadcastAxes = Math.max(broadcastAxes, ellipsisAxes(operand));
    }
    if (broadcastAxes > 0 && !subscripts.output().contains(ELLIPSIS)) {
      throw error(
          "'...' stands for "
              + plural(broadcastAxes, "axis", "axes")
              + " of the operands, so the output needs a '...' too");
    }
    List<Labels> written = new ArrayList<>();
    for (int operand = 0; operand < count; operand++) {
      List<String> term = subscripts.inputs().get(operand);
      written.add(label(operand, expand(term, ellipsisAxes(operand), broadcastAxes)));
    }
    List<String> symbols = expand(subscripts.output(), broadcastAxes, broadcastAxes);
    Labels output = labelOutput(symbols);
    List<Input> inputs = new ArrayList<>();
    for (Labels labels : written) {
      inputs.add(new Input(relabelStretchedAxes(inputs.size(), labels), labels.sameSet(output)));
    }
    return new Equation(subscripts.spec(), inputs, output, indices);
  }

  private Labels labelOutput(List<String> symbols) {
    int[] labels = new int[symbols.size()];
    for (int axis = 0; axis < labels.length; axis++) {
      String symbol = symbols.get(axis);
      if (!labelBySymbol.containsKey(symbol)) {
        labelBySymbol.put(
            symbol, add(new Index(symbol, extentInAddend(symbols, axis), shapes.size())));
      }
      labels[axis] = labelBySymbol.get(symbol);
    }
    return Labels.of(labels);
  }

  private long extentInAddend(List<String> symbols, int axis) {
    long[] shape = requireNonNull(addend);
    if (shape.length != symbols.size()) {
      throw error(
          "the addend has shape %s, but the result has %s"
              .formatted(Arrays.toString(shape), plural(symbols.size(), "axis", "axes")));
    }
    return shape[axis];
  }

  private int ellipsisAxes(int operand) {
    List<String> term = subscripts.inputs().get(operand);
    boolean open = term.contains(ELLIPSIS);
    int named = term.size() - (open ? 1 : 0);
    long[] shape = shapes.get(operand);
    if (open ? shape.length < named : shape.length != named) {
      throw error(
          "operand %s has %s, shape %s, but '%s' names %s"
              .formatted(
                  operand,
                  plural(shape.length, "axis", "axes"),
                  Arrays.toString(shape),
                  subscripts.spec().format(term),
                  plural(named, "index", "indices")));
    }
    return shape.length - named;
  }

  /** The term's symbols, its ellipsis standing for the last {@code axes} of {@code allAxes}. */
  private static List<String> expand(List<String> term, int axes, int allAxes) {
    List<String> symbols = new ArrayList<>();
    for (String index : term) {
      if (!index.equals(ELLIPSIS)) {
        symbols.add(index);
        continue;
      }
      for (int axis = allAxes - axes; axis < allAxes; axis++) {
        symbols.add("[" + axis + "]");
      }
    }
    return symbols;
  }

  private Labels label(int operand, List<String> symbols) {
    long[] shape = shapes.get(operand);
    int[] labels = new int[symbols.size()];
    for (int axis = 0; axis < symbols.size(); axis++) {
      String symbol = symbols.get(axis);
      long first = shape[symbols.indexOf(symbol)];
      if (first != shape[axis]) {
        throw error(
            "%s is repeated in operand %s with sizes %s and %s"
                .formatted(describe(symbol), operand, first, shape[axis]));
      }
      labels[axis] = meet(symbol, shape[axis], operand);
    }
    return Labels.of(labels);
  }

  private int meet(String symbol, long extent, int operand) {
    Index met = new Index(symbol, extent, operand);
    int label = labelBySymbol.computeIfAbsent(symbol, _ -> add(met));
    Index known = indices.get(label);
    if (known.extent() == 1) {
      indices.set(label, met);
    } else if (extent != 1 && extent != known.extent()) {
      throw error(
          "%s has size %s in operand %s but %s in operand %s"
              .formatted(describe(symbol), known.extent(), known.operand(), extent, operand));
    }
    return label;
  }

  private Labels relabelStretchedAxes(int operand, Labels written) {
    int[] labels = written.toArray();
    for (int axis = 0; axis < labels.length; axis++) {
      if (shapes.get(operand)[axis] != indices.get(labels[axis]).extent()) {
        labels[axis] = add(new Index(labelBySymbol.containsKey("1") ? "[]" : "1", 1, operand));
      }
    }
    return Labels.of(labels);
  }

  private int add(Index index) {
    indices.add(index);
    return indices.size() - 1;
  }

  private static String describe(String symbol) {
    return symbol.matches("\\[\\d+]")
        ? "axis " + symbol.substring(1, symbol.length() - 1) + " of '...'"
        : "index '" + symbol + "'";
  }

  private static String plural(int count, String one, String many) {
    return count + " " + (count == 1 ? one : many);
  }

  private IllegalArgumentException error(String cause) {
    return Subscripts.error(subscripts.spec().text(), cause);
  }
}
