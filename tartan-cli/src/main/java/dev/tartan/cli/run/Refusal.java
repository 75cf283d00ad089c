package dev.tartan.cli.run;

/** The sources are no program. The message is the compiler's, and is shown as it is. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }
}
