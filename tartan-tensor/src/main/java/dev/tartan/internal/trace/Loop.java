package dev.tartan.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.fuse.LoopProgram;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Update;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Nodes that are computed together, element by element, of which only some are stored. */
final class Loop implements Unit {
  /** An input of the loop: a stored value, along a path. */
  record Read(Recorded value, Path path) {}

  /** In the order of recording. */
  final List<Node> members;

  final List<Node> stored;
  final long[] shape;
  final List<Read> inputs = new ArrayList<>();
  final LoopProgram program;

  /** For each stored node, the inputs that vary with it, because no fold lies between them. */
  final List<BitSet> feeding = new ArrayList<>();

  private final List<Recorded> reads;

  Loop(Set<Node> members, List<Node> stored) {
    this.members =
        members.stream().sorted(Comparator.comparingInt(node -> node.result().slot)).toList();
    this.stored = List.copyOf(stored);
    Node first = stored.getFirst();
    this.shape = Fusibility.space(first.primitive, first.operands).shape();
    Writer writer = new Writer(members);
    for (Node node : stored) {
      Step step = writer.computed(node, Path.identity(shape));
      writer.builder.output(step.value);
      feeding.add(step.inputs);
    }
    this.program = writer.builder.build();
    Stream<Recorded> target =
        update() == null ? Stream.empty() : Stream.of(first.operands.getFirst());
    this.reads = Stream.concat(target, inputs.stream().map(Read::value)).distinct().toList();
  }

  /** Returns the {@code with} that is all that the loop stores, if it is one. */
  @Nullable Update update() {
    return stored.getFirst().primitive instanceof Update update ? update : null;
  }

  RankWorld world() {
    return (RankWorld) stored.getFirst().world();
  }

  boolean mayFail() {
    return stored.stream().anyMatch(node -> node.primitive.mayFail());
  }

  /** The target of an update comes first. */
  @Override
  public List<Recorded> reads() {
    return reads;
  }

  @Override
  public List<Recorded> writes() {
    return stored.stream().map(Node::result).toList();
  }

  /** A value of the program, and the inputs that vary with it. */
  private record Step(int value, BitSet inputs) {}

  /** Turns the members into the steps of a program. */
  private final class Writer {
    final LoopProgram.Builder builder = LoopProgram.builder();
    private final Set<Node> inside;
    private final Map<Read, Step> steps = new HashMap<>();

    Writer(Set<Node> inside) {
      this.inside = inside;
    }

    Step computed(Node node, Path path) {
      return switch (node.primitive) {
        case ElementMap map -> formula(map.formula(), node, path);
        case Update _ -> step(node.operands.getLast(), path);
        case Create create -> constant(((Create.Constant) create.source()).value());
        case Fold fold -> {
          int terms = formula(fold.term(), node, Path.identity(shape)).value;
          yield new Step(folded(fold, terms), new BitSet());
        }
        default -> step(node.operands.getFirst(), requireNonNull(path.through(node, shape)));
      };
    }

    private int folded(Fold fold, int terms) {
      Op combiner = fold.kind().combiner();
      int result = builder.fold(combiner, terms, Lists.ints(fold.axes()));
      // NumPy starts from +0, so its sum of negative zeros is positive.
      boolean rounded = combiner == Op.ADD && !IntegerLimits.isIntegral(fold.dtype());
      return rounded ? builder.apply(Op.ADD, result, builder.constant(fold.dtype(), 0)) : result;
    }

    private Step step(Recorded value, Path path) {
      Read read = new Read(value, path);
      Step step = steps.get(read);
      if (step == null) {
        if (value.node != null && inside.contains(value.node)) {
          step = computed(value.node, path);
        } else {
          step = new Step(builder.input(value.dtype()), new BitSet());
          step.inputs.set(inputs.size());
          inputs.add(read);
        }
        steps.put(read, step);
      }
      return step;
    }

    private Step formula(Expr formula, Node node, Path path) {
      if (formula instanceof Expr.Input input) {
        Recorded operand = node.operands.get(input.position());
        return step(operand, path.broadcastFrom(operand.shape()));
      }
      if (formula instanceof Expr.Constant constant) {
        return constant(constant.value());
      }
      BitSet varying = new BitSet();
      int[] x = new int[formula.arguments().size()];
      for (int i = 0; i < x.length; i++) {
        Step argument = formula(formula.arguments().get(i), node, path);
        varying.or(argument.inputs);
        x[i] = argument.value;
      }
      if (formula instanceof Expr.User user) {
        return new Step(user(user.function(), user.dtype(), x), varying);
      }
      return new Step(
          formula instanceof Expr.Call call
              ? builder.apply(call.op(), x)
              : builder.cast(x[0], formula.dtype()),
          varying);
    }

    private int user(Object function, DType dtype, int[] x) {
      if (dtype == DType.FLOAT64) {
        return x.length == 1
            ? builder.map((DoubleUnaryOperator) function, x[0])
            : builder.zip((DoubleBinaryOperator) function, x[0], x[1]);
      }
      return x.length == 1
          ? builder.mapLong((LongUnaryOperator) function, x[0])
          : builder.zipLong((LongBinaryOperator) function, x[0], x[1]);
    }

    private Step constant(Scalar value) {
      return new Step(builder.constant(value.toArray()), new BitSet());
    }
  }
}
