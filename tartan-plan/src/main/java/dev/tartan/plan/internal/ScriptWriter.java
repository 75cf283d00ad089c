package dev.tartan.plan.internal;

import dev.tartan.plan.internal.cost.Effort;
import dev.tartan.plan.internal.program.Action;
import dev.tartan.plan.internal.program.Script;
import dev.tartan.plan.internal.program.Stage;
import java.util.ArrayList;
import java.util.List;

/** Collects the actions of a script, and prices its stages by walking through them. */
final class ScriptWriter<V> {
  private final List<Action<V>> before = new ArrayList<>();
  private final List<Action<V>> eachRound = new ArrayList<>();
  private final List<Action<V>> after = new ArrayList<>();
  private final List<Tally> tallies = new ArrayList<>();
  private final int slots;
  private List<Action<V>> current = before;

  private static final class Tally {
    final Stage.Kind kind;
    final int subject;
    double seconds;
    double bytesReceived;
    double askedBytes;

    Tally(Stage.Kind kind, int subject) {
      this.kind = kind;
      this.subject = subject;
    }
  }

  ScriptWriter(int feeds) {
    this.slots = Script.FEEDS + feeds;
  }

  /** Adds a stage, in the order in which the plan shows them, and returns its position. */
  int stage(Stage.Kind kind, int subject) {
    tallies.add(new Tally(kind, subject));
    return tallies.size() - 1;
  }

  void add(V verb, int slot, int stage, Effort effort) {
    current.add(new Action<>(verb, slot, stage, effort));
  }

  void empty(int slot) {
    current.add(new Action<>(null, slot, Action.UNSHOWN, Effort.NONE));
  }

  void beginRounds() {
    current = eachRound;
  }

  void endRounds() {
    current = after;
  }

  Script<V> script() {
    return new Script<>(List.copyOf(before), List.copyOf(eachRound), List.copyOf(after), slots);
  }

  /** Prices the stages, while {@code heldBytes} are allocated outside the slots. Call it once. */
  List<Stage> stages(double heldBytes, long rounds) {
    double[] slotBytes = new double[slots];
    walk(before, slotBytes, true);
    walk(eachRound, slotBytes, true);
    if (rounds > 1) {
      // Later rounds also hold what the one before left.
      walk(eachRound, slotBytes, false);
    }
    walk(after, slotBytes, true);
    List<Stage> stages = new ArrayList<>(tallies.size());
    for (Tally it : tallies) {
      stages.add(
          Stage.of(it.kind, it.subject, it.seconds, it.bytesReceived, heldBytes + it.askedBytes));
    }
    return List.copyOf(stages);
  }

  private void walk(List<Action<V>> actions, double[] slotBytes, boolean timed) {
    for (Action<V> action : actions) {
      Effort effort = action.effort();
      if (action.stage() != Action.UNSHOWN) {
        Tally tally = tallies.get(action.stage());
        double asked = effort.keptBytes() + effort.scratchBytes();
        for (double bytes : slotBytes) {
          asked += bytes;
        }
        tally.askedBytes = Math.max(tally.askedBytes, asked);
        tally.seconds += timed ? effort.seconds() : 0;
        tally.bytesReceived += timed ? effort.bytesReceived() : 0;
      }
      if (action.verb() == null || effort.keptBytes() > 0) {
        slotBytes[action.slot()] = effort.keptBytes();
      }
    }
  }
}
