package dev.tartan.internal.exec.contract;

import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import java.util.List;

/** Hears how an evaluation advances on one rank. */
interface Timeline {
  /** Listens to nothing. */
  Timeline NONE = new Timeline() {};

  /** The time since the last lap went into one of these stages, if the plan has such a stage. */
  default void lap(List<Stage> stages, Stage.Kind kind, int subject) {}

  /** One of the step's rounds is done. */
  default void roundDone(Step step) {}
}
