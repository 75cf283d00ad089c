package dev.tartan.array.internal.fuse;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Orders the values of a pass, cuts them into stages and folds, and gives buffers to those that
 * pass between them. A value is computed only along the sides of a tile along which it varies.
 *
 * <p>An output may be an input. So every input is read for the last time by the stage that writes
 * the first full-sized output, which stores after it has loaded.
 */
final class TilePlanner {
  private final Graph graph;
  private final Grid grid;
  private final Map<Integer, View> views;
  private final TileMemory memory;
  private final Map<Integer, Node> nodes = new HashMap<>();
  private final List<Port> reads = new ArrayList<>();
  private final List<Port> writes = new ArrayList<>();
  private final List<Total> totals = new ArrayList<>();

  /** What is done, in this order: folds of inputs, the rest, full-sized outputs, other folds. */
  private final List<Node> first = new ArrayList<>();

  private final List<Node> body = new ArrayList<>();
  private final List<Node> outputs = new ArrayList<>();
  private final List<Node> last = new ArrayList<>();

  private long partialBytes;

  TilePlanner(Graph graph, Grid grid, Map<Integer, View> views) {
    this.graph = graph;
    this.grid = grid;
    this.views = views;
    memory = new TileMemory(grid);
  }

  Pass plan(List<Integer> values, List<Sink> sinks) {
    for (int value : values) {
      View view = views.get(value);
      nodes.put(value, view != null ? read(view) : compute(value));
    }
    for (Sink sink : sinks) {
      Node node = requireNonNull(nodes.get(sink.value()));
      if (sink.fold() != null) {
        total(node, sink.fold(), sink.target());
      } else {
        write((node.isRead() && sinks.size() > 1) ? spread(node, node.sides) : node, sink.target());
      }
    }
    body.sort(
        Comparator.<Node>comparingInt(node -> node.depth)
            .thenComparingInt(node -> node.isFold() ? -1 : node.sides));
    List<Node> order = new ArrayList<>(first);
    order.addAll(body);
    order.addAll(outputs);
    order.addAll(last);
    List<TileStep> steps = allocate(cut(order));
    long effort = reads.size();
    for (Node node : order) {
      effort += Cluster.effort(node);
    }
    Tile tile = new Tile(reads, steps, writes, totals, memory);
    return new Pass(grid, tile, graph.space.size(grid.domain) * effort);
  }

  private int sidesOf(View view) {
    int sides = grid.sides(view.axes);
    return (grid.isPacked && sides != 0) ? Grid.ROWS | Grid.COLUMNS : sides;
  }

  private Node read(View view) {
    Port port = memory.port(view, sidesOf(view));
    reads.add(port);
    Node node = new Node(null, view.type, port.slot.sides(), List.of());
    node.slot = port.slot;
    return node;
  }

  private Node compute(int value) {
    Step step = graph.steps.get(value);
    int folded = grid.sides(graph.foldedBy(value));
    List<Node> operands = new ArrayList<>();
    int sides = 0;
    for (int number : step.operands()) {
      operands.add(along(requireNonNull(nodes.get(number)), folded));
      sides |= operands.getLast().sides;
    }
    body.add(new Node(step.action(), step.type(), sides & ~folded, operands));
    return body.getLast();
  }

  private void write(Node node, View target) {
    Port port = memory.port(target, sidesOf(target));
    writes.add(port);
    Node copy = node.copy(port.slot.sides());
    copy.slot = port.slot;
    (copy.sides == grid.sides(grid.domain) ? outputs : body).add(copy);
  }

  private void total(Node node, Op op, View target) {
    Port port = memory.port(target, grid.sides(target.axes));
    long entryBytes = memory.bytes(port.slot);
    int levels = Long.SIZE - Long.numberOfLeadingZeros(grid.tilesInGroup);
    long stack = memory.arena.fresh(levels * entryBytes);
    totals.add(new Total(port, Kernels.of(op, node.type).loop(), stack, entryBytes, partialBytes));
    partialBytes += entryBytes;
    Node terms = along(node, grid.foldedSides | port.slot.sides());
    Node fold =
        new Node(new Step.Fold(op, List.of()), node.type, port.slot.sides(), List.of(terms));
    fold.slot = port.slot;
    (terms.isRead() ? first : last).add(fold);
  }

  /** Returns the value, repeated along those of some sides that it lacks. */
  private Node along(Node node, int sides) {
    return (sides & ~node.sides) == 0 ? node : spread(node, node.sides | sides);
  }

  private Node spread(Node node, int sides) {
    body.add(node.copy(sides));
    return body.getLast();
  }

  private static List<Cluster> cut(List<Node> order) {
    List<Cluster> clusters = new ArrayList<>();
    for (Node node : order) {
      if (clusters.isEmpty() || !clusters.getLast().takes(node)) {
        clusters.add(new Cluster(clusters.size(), node));
      }
      clusters.getLast().add(node);
    }
    return clusters;
  }

  private List<TileStep> allocate(List<Cluster> clusters) {
    List<TileStep> steps = new ArrayList<>();
    for (Cluster cluster : clusters) {
      for (Node node : cluster.nodes) {
        if (node.slot == null && node.lastUse > node.madeIn) {
          node.slot = memory.buffer(node.type, node.sides);
        }
      }
      Node head = cluster.nodes.getFirst();
      if (head.action instanceof Step.Fold(Op op, _)) {
        Slot source = requireNonNull(head.operands.getFirst().slot);
        long work = memory.work(TileFold.workBytes(grid, source));
        steps.add(new TileFold(op, source, requireNonNull(head.slot), work));
      } else {
        steps.add(cluster.toStage(grid, memory));
      }
      for (Node node : cluster.nodes) {
        for (Node operand : node.operands) {
          if (operand.slot != null && operand.lastUse == node.madeIn) {
            memory.release(operand.slot);
          }
        }
      }
    }
    return steps;
  }
}
