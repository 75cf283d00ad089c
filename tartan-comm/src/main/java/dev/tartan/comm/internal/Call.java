package dev.tartan.comm.internal;

import static java.util.stream.Collectors.joining;

import dev.tartan.array.internal.Axes;
import dev.tartan.comm.internal.transport.Ballot;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on one rank. Its local steps run through here, so that the ranks compare
 * their facts and fail together before any data moves.
 */
final class Call {
  private record Fact(String label, Object value) {
    @Override
    public String toString() {
      return label + " " + (value instanceof long[] numbers ? Axes.format(numbers) : value);
    }
  }

  private final Member member;
  private final String operation;
  private final long sequence;
  private final List<Fact> facts = new ArrayList<>(4);
  private long fingerprint;
  private boolean offering;
  private long offer;
  private long[] offers = {};
  private @Nullable Throwable failure;

  Call(Member member, String operation, long sequence) {
    this.member = member;
    this.operation = operation;
    this.sequence = sequence;
    this.fingerprint = mix(mix(0, sequence), operation.hashCode());
  }

  /** States something that must be the same on all ranks. */
  Call fact(String label, Object value) {
    facts.add(new Fact(label, value));
    if (value instanceof long[] numbers) {
      for (long number : numbers) {
        fingerprint = mix(fingerprint, number);
      }
      fingerprint = mix(fingerprint, numbers.length);
    } else {
      fingerprint = mix(fingerprint, value.toString().hashCode());
    }
    return this;
  }

  void root(int root) {
    fact("root", member.requireRank("root", root));
  }

  /** Gives a number to the next step that is agreed. All ranks give one, or none. */
  Call offer(long number) {
    offering = true;
    offer = number;
    return this;
  }

  /** Every rank's offer, after a step that was agreed. */
  long[] offers() {
    return member.size() == 1 ? new long[] {offer} : offers;
  }

  /** How many collective calls came before this one. */
  long sequence() {
    return sequence;
  }

  /** A tag for this call's messages, if other calls may overtake them. */
  int backgroundTag() {
    return Tags.background(sequence);
  }

  void agree() {
    if (member.size() > 1) {
      long[] numbers = vote(offer, offering ? null : Long::sum);
      offers = offering ? numbers : offers;
      offering = false;
    }
  }

  /** Runs a local step, and then compares it with the other ranks'. */
  <T extends @Nullable Object> T agree(Supplier<T> step) {
    if (member.size() == 1) {
      return step.get();
    }
    try {
      return step.get();
    } catch (Throwable e) {
      failure = e;
      throw e;
    } finally {
      agree();
    }
  }

  /** Compares the calls and combines a number of each rank, in the same messages. */
  long combine(long number, LongBinaryOperator operator) {
    return member.size() == 1 ? number : vote(number, operator)[0];
  }

  /** Runs a local step, and leaves it to the next comparison unless it fails. */
  <T> T prepare(Supplier<T> step) {
    return attempt(step, () -> Wait.because(toString(), this::agree));
  }

  /** Runs a local step. If it fails, {@code refusal} tells the other ranks, and throws. */
  <T> T attempt(Supplier<T> step, Runnable refusal) {
    try {
      return step.get();
    } catch (RuntimeException | Error e) {
      if (member.size() > 1) {
        failure = e;
        refusal.run();
      }
      throw e;
    }
  }

  /** What the ranks compare. Its lowest bit says that this one has failed. */
  long verdict() {
    return fingerprint << 1 | (failure == null ? 0 : 1);
  }

  /** Collective, once all ranks know of a failure or a difference. It always throws. */
  void explain() {
    Disagreement.raise(member.transport(), operation, sequence, details(), failure);
  }

  private long[] vote(long number, @Nullable LongBinaryOperator operator) {
    Ballot ballot = member.transport().vote(verdict(), number, operator);
    if (failure != null || !ballot.unanimous()) {
      explain();
    }
    return ballot.numbers();
  }

  private static long mix(long hash, long number) {
    return Long.rotateLeft((hash ^ number) * 0x9e3779b97f4a7c15L, 31) + 1;
  }

  private String details() {
    return facts.stream().map(Fact::toString).collect(joining(", "));
  }

  @Override
  public String toString() {
    return operation + "(" + details() + ")" + (failure == null ? "" : " threw " + failure);
  }
}
