package dev.tartan.array.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the user, once, that Tartan works more slowly than it could. */
public final class Warnings {
  private static final Set<String> GIVEN = ConcurrentHashMap.newKeySet();

  private Warnings() {}

  /** Prints {@code message} to standard error unless this process has printed it before. */
  public static void once(String message) {
    if (GIVEN.add(message)) {
      System.err.println("tartan: warning: " + message);
    }
  }
}
