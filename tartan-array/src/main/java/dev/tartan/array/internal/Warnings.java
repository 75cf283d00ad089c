package dev.tartan.array.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the user, once, of something that is slow or doubtful. */
public final class Warnings {
  private static final Set<String> GIVEN = ConcurrentHashMap.newKeySet();

  private static volatile boolean plain;

  private Warnings() {}

  /** Sends warnings straight to standard error from now on, as the command does. */
  public static void printPlainly() {
    plain = true;
  }

  /** Logs {@code message} unless this process has given it before. */
  public static void once(String message) {
    if (!GIVEN.add(message)) {
      return;
    }
    if (plain) {
      System.err.println("tartan: warning: " + message);
    } else {
      // Not kept in a field: finding the first logger starts the logging framework.
      System.getLogger("dev.tartan").log(System.Logger.Level.WARNING, message);
    }
  }
}
