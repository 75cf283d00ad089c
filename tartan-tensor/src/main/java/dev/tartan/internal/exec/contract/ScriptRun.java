package dev.tartan.internal.exec.contract;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.plan.internal.program.Action;
import dev.tartan.plan.internal.program.Script;
import dev.tartan.plan.internal.program.Stage;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a script. Nothing outlives an action but what it puts in its slot, and that is freed
 * once no slot holds it, which is how the planner has priced it.
 */
abstract class ScriptRun<V> {
  private final Script<V> script;
  private final List<Stage> stages;
  private final Timeline timeline;
  private final List<@Nullable Object> slots;

  ScriptRun(Script<V> script, List<Stage> stages, Timeline timeline) {
    this.script = script;
    this.stages = stages;
    this.timeline = timeline;
    this.slots = Arrays.asList(new @Nullable Object[script.slots()]);
  }

  /** Returns what the slot is to hold: a term, a list of terms, or nothing. */
  abstract @Nullable Object perform(V verb, int slot, long round);

  /** Called before anything is freed at the end, also after a failure. */
  void end() {}

  /** Returns this rank's shard of the result. Collective. */
  final Term run(long rounds) {
    return Temporaries.freed(
        scope -> {
          try {
            run(script.before(), 0, scope);
            for (long round = 0; round < rounds; round++) {
              run(script.eachRound(), round, scope);
              timeline.roundDone(stages, rounds);
            }
            run(script.after(), 0, scope);
            return term(Script.RESULT);
          } finally {
            end();
          }
        });
  }

  @SuppressWarnings("ReferenceEquality") // An action in place returns what its slot held.
  private void run(List<Action<V>> actions, long round, MemoryScope scope) {
    for (Action<V> action : actions) {
      V verb = action.verb();
      int slot = action.slot();
      Object made = verb == null ? null : Temporaries.freed(() -> perform(verb, slot, round));
      Object old = slots.set(slot, made);
      if (old != null && old != made) {
        Temporaries.free(scope, old, slots);
      }
      if (action.stage() != Action.UNSHOWN) {
        timeline.lap(stages.get(action.stage()));
      }
    }
  }

  final @Nullable Object held(int slot) {
    return slots.get(slot);
  }

  final Term term(int slot) {
    return (Term) requireNonNull(slots.get(slot));
  }
}
