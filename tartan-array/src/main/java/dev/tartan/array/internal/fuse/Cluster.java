package dev.tartan.array.internal.fuse;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Loop;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.fuse.Instruction.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Consecutive nodes that become one step of a tile: a fold; or nodes with the same sides that all
 * have SIMD pieces with lanes of one width; or such nodes without pieces.
 */
final class Cluster {
  /**
   * The most calls to the Vector API in one emitted loop. The JIT stops inlining somewhere above
   * this, and then allocates vectors.
   */
  private static final int BUDGET = 120;

  /** What loading and storing one vector count as. */
  private static final int LOAD = 3;

  private static final int STORE = 10;

  /** What a step without a piece counts as, when work is shared out. */
  private static final int SCALAR_EFFORT = 30;

  final List<Node> nodes = new ArrayList<>();

  private final int number;
  private final int sides;

  /** The bytes in a lane, or 0 without pieces. */
  private final int width;

  private final Set<Node> loaded = new HashSet<>();

  /** The nodes of this cluster that others in it use. */
  private final Set<Node> used = new HashSet<>();

  private int calls;

  Cluster(int number, Node head) {
    this.number = number;
    sides = head.sides;
    width = sides == 0 ? 0 : widthOf(head);
  }

  /** Returns roughly how long a node takes, in simple steps. */
  static int effort(Node node) {
    if (node.action instanceof Step.Apply(Op op)) {
      int calls = Kernels.vectorCalls(op, node.operandType());
      return calls > 0 ? calls : SCALAR_EFFORT;
    }
    return node.action instanceof Step.Call ? SCALAR_EFFORT : 1;
  }

  /**
   * Returns how many copies of a stage's code, up to {@code most}, fit in one method beside the
   * copy that ends each row.
   */
  static int spareCopies(List<Instruction> code, int most) {
    int once = 0;
    int eachCopy = 0;
    for (Instruction line : code) {
      int access = vectors(line.type());
      switch (line.kind()) {
        case REPEAT -> once += LOAD * access;
        case LOAD -> eachCopy += LOAD * access;
        case STORE -> {
          eachCopy += LOAD * access;
          once += (STORE - LOAD) * access;
        }
        case COMPUTE -> {
          DType from = code.get(line.operands().getFirst()).type();
          eachCopy +=
              line.op() == null || from == DType.BOOL ? 2 : Kernels.vectorCalls(line.op(), from);
        }
      }
    }
    return Math.clamp((BUDGET - once) / eachCopy - 1, 0, most);
  }

  boolean takes(Node node) {
    if (node.isFold() || nodes.getFirst().isFold() || node.sides != sides) {
      return false;
    }
    boolean local = false;
    for (Node operand : node.operands) {
      local |= operand.madeIn == number;
    }
    if (sides == 0 || (local && node.action == null)) {
      return true;
    }
    boolean fits = (width > 0 && isLogic(node)) ? local : widthOf(node) == width;
    return fits && (width == 0 || calls + growth(node) <= BUDGET);
  }

  void add(Node node) {
    calls += growth(node);
    nodes.add(node);
    node.madeIn = number;
    for (Node operand : node.operands) {
      operand.lastUse = number;
      (operand.madeIn == number ? used : loaded).add(operand);
    }
  }

  /** Call this once the nodes that leave the cluster have their slots. */
  Stage toStage(Grid grid, TileMemory memory) {
    List<Instruction> code = new ArrayList<>();
    List<Slot> slots = new ArrayList<>();
    List<Loop> leaves = new ArrayList<>();
    Map<Node, Integer> lines = new HashMap<>();
    int along = sides == Grid.ROWS ? Grid.ROWS : Grid.COLUMNS;
    for (Node node : nodes) {
      List<Integer> operands = new ArrayList<>();
      for (Node operand : node.operands) {
        if (lines.putIfAbsent(operand, code.size()) == null) {
          Kind kind = sides == 0 || (operand.sides & along) != 0 ? Kind.LOAD : Kind.REPEAT;
          code.add(new Instruction(kind, null, operand.type, List.of()));
          slots.add(requireNonNull(operand.slot));
        }
        operands.add(lines.get(operand));
      }
      if (node.action == null && (node.operands.getFirst().madeIn == number || nodes.size() == 1)) {
        lines.put(node, operands.getFirst());
      } else {
        lines.put(node, code.size());
        Op op = node.action instanceof Step.Apply(Op applied) ? applied : null;
        code.add(new Instruction(Kind.COMPUTE, op, node.type, operands));
        leaves.add(leafOf(node));
      }
    }
    for (Node node : nodes) {
      if (node.slot != null) {
        code.add(new Instruction(Kind.STORE, null, node.type, List.of(lines.get(node))));
        slots.add(node.slot);
      }
    }
    int longest = (int) Math.min(grid.size(sides), LeafChain.CHUNK);
    LeafChain chain = new LeafChain(code, slots, leaves, longest, memory);
    return new Stage(sides, code, slots, chain, width == 0 ? null : SharedLoop.of(code, width));
  }

  /** A value that nothing here uses yet will have to be stored. */
  private int growth(Node node) {
    int growth = effort(node) + STORE * vectors(node.type);
    for (Node operand : new HashSet<>(node.operands)) {
      if (operand.madeIn != number) {
        growth += loaded.contains(operand) ? 0 : LOAD * vectors(operand.type);
      } else if (!used.contains(operand)) {
        growth -= STORE * vectors(operand.type);
      }
    }
    return growth;
  }

  /** Taking complex numbers apart costs as much as loading a third vector. */
  private static int vectors(DType type) {
    return type.isComplex() ? 3 : 1;
  }

  /** A stage that will be emitted does not have the SIMD leaf loops compiled as well. */
  private Loop leafOf(Node node) {
    return switch (node.action) {
      case Step.Apply(Op op) when width > 0 -> Kernels.scalar(op, node.operandType()).loop();
      case Step.Apply(Op op) -> Kernels.of(op, node.operandType()).loop();
      case Step.Call call -> call.kernel().loop();
      case null, default -> Kernels.cast(node.operandType(), node.type).loop();
    };
  }

  private static boolean isLogic(Node node) {
    return node.action instanceof Step.Apply(Op op)
        && node.operandType() == DType.BOOL
        && Pieces.maskPiece(op) != null;
  }

  private static int widthOf(Node node) {
    DType from = node.operandType();
    DType lane = from == DType.BOOL ? node.type : from;
    boolean hasPiece =
        switch (node.action) {
          case null -> true;
          case Step.Apply(Op op) -> from != DType.BOOL && Kernels.vectorCalls(op, from) > 0;
          case Step.Cast _ ->
              from == DType.BOOL || node.type == DType.BOOL || from == node.type.realType();
          default -> false;
        };
    return hasPiece && lane != DType.BOOL ? lane.realType().byteSize() : 0;
  }
}
