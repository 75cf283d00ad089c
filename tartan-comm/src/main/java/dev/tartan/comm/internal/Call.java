package dev.tartan.comm.internal;

import static java.util.stream.Collectors.joining;

import dev.tartan.array.internal.Axes;
import dev.tartan.comm.internal.format.Formats;
import dev.tartan.comm.internal.mpi.MpiJob;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Sharing;
import dev.tartan.comm.internal.transport.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on one rank. Its local steps run through here, so that the ranks compare
 * their facts and fail together before any data moves.
 */
final class Call {
  /** How long an unchecked rank with a bad argument waits to hear that the others have one too. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** From this size on, agreeing that memory was found costs little beside moving the data. */
  static final long LARGE_BYTES = 4 << 20;

  private record Fact(String label, Object value) {
    @Override
    public String toString() {
      return label + " " + (value instanceof long[] numbers ? Axes.format(numbers) : value);
    }
  }

  private final Member member;
  private final String operation;
  private final long sequence;
  private final List<Fact> facts = new ArrayList<>();
  private boolean alwaysAgrees;
  private long offer;
  private long[] shared = {};
  private @Nullable Throwable failure;

  Call(Member member, String operation, long sequence) {
    this.member = member;
    this.operation = operation;
    this.sequence = sequence;
  }

  /** States something that must be the same on all ranks. */
  Call fact(String label, Object value) {
    facts.add(new Fact(label, value));
    return this;
  }

  void root(int root) {
    fact("root", member.requireRank("root", root));
  }

  /** Makes every {@link #check} agree if the data, which all ranks have as much of, is large. */
  Call sizedBy(@Nullable Object data) {
    alwaysAgrees = Formats.bytesOf(data) >= LARGE_BYTES;
    return this;
  }

  /** Gives a number to the next step that is agreed. */
  Call offer(long number) {
    offer = number;
    return this;
  }

  /** Every rank's offer, after a step that was agreed. */
  long[] offers() {
    long[] offers = new long[member.size()];
    Arrays.setAll(offers, rank -> member.size() == 1 ? offer : shared[2 * rank + 1]);
    return offers;
  }

  /** How many collective calls came before this one. */
  long sequence() {
    return sequence;
  }

  /** A tag for this call's messages, if they are to stay under way after it returns. */
  int backgroundTag() {
    return Tags.background(sequence);
  }

  void agree() {
    agree(() -> true);
  }

  /** Runs a local step, and then compares it with the other ranks'. */
  <T extends @Nullable Object> T agree(Supplier<T> step) {
    if (member.size() == 1) {
      return step.get();
    }
    try {
      return attempt(step);
    } finally {
      shared = member.transport().share(verdict(), offer);
      judge(shared);
    }
  }

  /** As {@link #agree} in checked mode. Otherwise it communicates only if the step fails. */
  <T> T check(Supplier<T> step) {
    if (member.size() == 1 || member.state().isChecked() || alwaysAgrees) {
      return agree(step);
    }
    try {
      return step.get();
    } catch (RuntimeException | OutOfMemoryError e) {
      failure = e;
      refuse(e);
      throw e;
    }
  }

  /** As {@link #check}, for a call that must not wait: {@link #alongside} compares it later. */
  <T> T checkLater(Supplier<T> step) {
    if (member.size() == 1 || !member.state().isChecked()) {
      return check(step);
    }
    try {
      return attempt(step);
    } finally {
      if (failure != null) {
        alongside(Pending.complete()).await();
      }
    }
  }

  /** Returns a transfer that, in checked mode, also compares this call with the other ranks'. */
  Pending alongside(Pending transfer) {
    if (member.size() == 1 || !member.state().isChecked()) {
      return transfer;
    }
    Sharing verdicts = Sharing.start(member.transport(), Tags.FINGERPRINT, verdict(), 0);
    return Pending.inTurn(verdicts.pending(), () -> judge(verdicts.await()), transfer);
  }

  private <T extends @Nullable Object> T attempt(Supplier<T> step) {
    try {
      return step.get();
    } catch (Throwable e) {
      failure = e;
      throw e;
    }
  }

  /** The other ranks may already be inside MPI, and then only ending the job frees them. */
  private void refuse(Throwable cause) {
    Sharing refusals = Sharing.start(member.transport(), Tags.REFUSAL, sequence, 0);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!refusals.pending().test() && System.nanoTime() < deadline) {
      LockSupport.parkNanos(100_000);
    }
    if (!refusals.pending().test() || !allAre(sequence, refusals.await())) {
      MpiJob.abort(
          new IllegalStateException(
              operation
                  + " failed here while other ranks went on; with -Dtartan.checks=collective"
                  + " all ranks throw instead",
              cause));
    }
    explain();
  }

  private long verdict() {
    long hash = mix(0, operation);
    for (Fact fact : facts) {
      hash = mix(hash, fact.value);
    }
    return hash << 1 | (failure == null ? 0 : 1);
  }

  private static long mix(long seed, Object value) {
    long hash = seed;
    if (value instanceof long[] numbers) {
      for (long number : numbers) {
        hash = mix(hash, number);
      }
      return mix(hash, numbers.length);
    }
    return mix(hash, value.toString().hashCode());
  }

  private static long mix(long hash, long number) {
    return Long.rotateLeft((hash ^ number) * 0x9e3779b97f4a7c15L, 31) + 1;
  }

  private void judge(long[] pairs) {
    if (failure != null || !allAre(pairs[0], pairs)) {
      explain();
    }
  }

  private static boolean allAre(long first, long[] pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i] != first) {
        return false;
      }
    }
    return true;
  }

  private void explain() {
    String details = facts.stream().map(Fact::toString).collect(joining(", "));
    Disagreement.raise(member.transport(), operation, details, failure);
  }
}
