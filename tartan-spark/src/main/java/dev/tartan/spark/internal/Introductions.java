package dev.tartan.spark.internal;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.spark.BarrierTaskContext;

/**
 * Hands each task's card to all tasks, through the driver. Spark sleeps a whole second before it
 * looks for the driver's answer, and takes an interrupt as a reason to look at once. So the call
 * gets a thread of its own, which is woken whenever it sleeps.
 */
final class Introductions {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(10);

  private Introductions() {}

  /** Returns the cards in the order of the ranks, or throws if Spark kills the task first. */
  static List<String> exchange(BarrierTaskContext context, String card) {
    Thread[] caller = new Thread[1];
    CompletableFuture<String[]> cards =
        CompletableFuture.supplyAsync(
            () -> context.allGather(card),
            call -> caller[0] = Thread.ofPlatform().name("tartan-cards").daemon().start(call));
    try {
      while (isLate(cards)) {
        if (isAsleep(caller[0])) {
          caller[0].interrupt();
        }
      }
      return List.of(cards.join());
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Ignores an interrupt of the task: the caller finds out about a kill when it is next woken. */
  private static boolean isLate(CompletableFuture<String[]> cards) {
    return cards
        .thenApply(_ -> false)
        .completeOnTimeout(true, BETWEEN_LOOKS.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private static boolean isAsleep(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .anyMatch(
            frame ->
                frame.getClassName().equals(Thread.class.getName())
                    && frame.getMethodName().equals("sleep"));
  }
}
