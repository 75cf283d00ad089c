package dev.tartan.testkit;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

/** Skips a test that the machine cannot run, except in CI, where it must run. */
public final class Prerequisite {
  private Prerequisite() {}

  /** Goes on only if {@code met}; {@code lack} says what is missing. */
  public static void require(boolean met, String lack) {
    if (met) {
      return;
    }
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      fail(lack + ", and CI may not skip");
    }
    System.err.println("SKIPPED: " + lack);
    abort(lack);
  }
}
