package dev.tartan.internal.exec.contract;

import dev.tartan.plan.internal.program.Stage;
import java.util.List;

/** Hears how an evaluation advances on one rank. */
interface Timeline {
  /** Listens to nothing. */
  Timeline NONE = new Timeline() {};

  /** The time since the last lap went into this stage. */
  default void lap(Stage stage) {}

  /** One of so many rounds through some stages is done. */
  default void roundDone(List<Stage> stages, long rounds) {}
}
