package dev.tartan.internal.trace.gradient;

import dev.tartan.internal.op.Interpreter;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Watched;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hands each primitive to the interpreter that was current before it, and notes those whose results
 * vary with the inputs. It knows values by identity.
 */
@SuppressWarnings("ReferenceEquality")
public final class Tape implements Interpreter {
  private final @Nullable Interpreter outer = Interpreters.recording();
  private final boolean defers = Interpreters.defers();
  private final Set<Value> varying = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Step> steps = new ArrayList<>();
  private final Watched watched = new Watched();
  private final Escapes escapes = new Escapes();
  private final Intermediates intermediates = new Intermediates();

  private Tape() {}

  /** Returns the loss, and after it the gradient for each input. */
  public static List<Value> differentiate(Function<List<Value>, Value> loss, List<Value> given) {
    for (int i = 0; i < given.size(); i++) {
      if (!canVary(given.get(i))) {
        throw new IllegalArgumentException(
            ("gradients need floating-point or complex inputs, but input %d is %s; convert it with"
                    + " astype, or let the loss capture it as a constant")
                .formatted(i, given.get(i).type()));
      }
    }
    Tape tape = new Tape();
    List<Value> inputs = given.stream().map(Tape::alias).toList();
    Value value;
    try (Watched _ = tape.watched) {
      inputs.forEach(tape::watch);
      value = Interpreters.under(tape, () -> loss.apply(inputs));
    }
    if (value.ndim() != 0 || !value.dtype().isFloating()) {
      throw new IllegalArgumentException(
          "a loss must be one real floating-point number, not %s; reduce it, as with sum or mean"
              .formatted(value.type()));
    }
    tape.varying.clear();
    List<Value> results = new ArrayList<>(List.of(value));
    results.addAll(BackwardPass.run(tape.steps, value, inputs));
    tape.intermediates.free();
    return results;
  }

  /** Returns the same elements as a value that every tape takes for a constant. */
  public static Value stop(Value x) {
    return Interpreters.recording() instanceof Tape ? Interpreters.unwatched(() -> alias(x)) : x;
  }

  /** Returns another handle of a value, so that two roles of one tensor can be told apart. */
  static Value alias(Value x) {
    return x.transpose(IntStream.range(0, x.ndim()).toArray());
  }

  static boolean canVary(Value x) {
    return x.dtype().isFloating() || x.dtype().isComplex();
  }

  @Override
  public List<Value> apply(Ranks world, Primitive primitive, List<Value> operands) {
    List<Value> results = outside(() -> primitive.on(world, operands));
    if (outer == null) {
      intermediates.note(primitive, operands, results);
    }
    if (!defers) {
      escapes
          .refusal(world, primitive, operands)
          .ifPresent(rule -> add(new Step(rule, List.of(), new boolean[0], results)));
    }
    note(step -> Rules.pullBack(primitive, step), operands, results);
    return results;
  }

  /** Runs code that this tape does not see, though the interpreters round it do. */
  <T> T outside(Supplier<T> code) {
    return Interpreters.under(outer, code);
  }

  /** Notes that results follow from operands, if any of those varies. */
  void note(Step.Rule rule, List<Value> operands, List<Value> results) {
    boolean[] wanted = new boolean[operands.size()];
    boolean varies = false;
    for (int i = 0; i < wanted.length; i++) {
      // An operation that changes nothing may return its operand.
      if (results.size() == 1 && results.getFirst() == operands.get(i)) {
        return;
      }
      wanted[i] = varying.contains(operands.get(i));
      varies |= wanted[i];
    }
    if (varies) {
      add(new Step(rule, operands, wanted, results));
    }
  }

  private void add(Step step) {
    boolean varies = false;
    for (Value result : step.results) {
      if (canVary(result)) {
        watch(result);
        varies = true;
      }
    }
    if (varies) {
      steps.add(step);
    }
  }

  private void watch(Value value) {
    varying.add(value);
    if (!defers) {
      watched.add(value);
    }
  }

  @Override
  public <T> T steps(Ranks world, Supplier<T> composite) {
    return outer == null ? intermediates.within(composite) : composite.get();
  }

  @Override
  public void reads(Value value, String call) {
    if (varying.contains(value)) {
      escapes.note(call);
    }
    if (outer != null) {
      outer.reads(value, call);
    }
  }

  @Override
  public @Nullable Interpreter unwatched() {
    return outer == null ? null : outer.unwatched();
  }

  @Override
  public boolean defers() {
    return defers;
  }
}
