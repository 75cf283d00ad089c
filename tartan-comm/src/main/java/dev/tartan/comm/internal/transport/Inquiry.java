package dev.tartan.comm.internal.transport;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a long wait can ever end, among ranks that share no memory.
 *
 * <p>The waiting rank asks those that could end its wait, then those that could end theirs, and so
 * on. Only a rank that waits, or has left, answers: one that computes ends the inquiry by its
 * silence, however long that lasts. It is a deadlock if all answer, no transfer between them is
 * under way, and some seconds later all are still in the same waits.
 */
public final class Inquiry {
  /** How the ranks reach each other, apart from their data. No method may wait. */
  public interface Line {
    void tell(int rank, byte[] note);

    @Nullable Note hear();

    /** This rank's transfers that are not complete. */
    List<Traffic> traffic();
  }

  /** A question if it is empty, and else an answer. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  public record Note(int from, byte[] bytes) {}

  private static final long PATIENCE = Duration.ofSeconds(3).toNanos();

  /** A short message that its sender is done with may still be on its way for this long. */
  private static final long IN_FLIGHT = Duration.ofSeconds(10).toNanos();

  /** After such a gap the process was stopped, and has not been waiting all along. */
  private static final long ABSENCE = IN_FLIGHT / 2;

  /** How long the ranks outside a deadlock get to say where they are. */
  private static final long ROLL_CALL = Duration.ofSeconds(2).toNanos();

  private final int rank;
  private final int size;
  private final Line line;
  private final LongSupplier clock;
  private final BitSet unanswered = new BitSet();
  private final Map<Integer, Standing> heard = new HashMap<>();
  private Map<Integer, Standing> suspects = Map.of();
  private Wait wait = Wait.LEFT;
  private long waitNumber;
  private long lastStep;
  private long due;
  private boolean certain;

  /** Makes one rank's side. The clock gives nanoseconds. */
  public Inquiry(int rank, int size, Line line, LongSupplier clock) {
    this.rank = rank;
    this.size = size;
    this.line = line;
    this.clock = clock;
  }

  /** Says that this rank is now in another wait, which has not ended at once. */
  public void begin(Wait next) {
    wait = next;
    waitNumber++;
    heard.clear();
    suspects = Map.of();
    certain = false;
    lastStep = clock.getAsLong();
    due = lastStep + PATIENCE;
  }

  /** Answers and asks. Returns the report once the wait is known never to end. */
  @SuppressWarnings("ReferenceEquality") // There is one LEFT.
  public @Nullable String step() {
    long now = clock.getAsLong();
    if (now - lastStep > ABSENCE) {
      begin(wait);
      return null;
    }
    lastStep = now;
    listen();
    if (certain) {
      return unanswered.isEmpty() || now - due > 0 ? report() : null;
    }
    if (wait != Wait.LEFT && now - due > 0 && hasHeardFromAllHelpers()) {
      weigh(now);
    }
    return null;
  }

  /** Whether every question of this rank has been answered. */
  public boolean isSettled() {
    return unanswered.isEmpty();
  }

  private void listen() {
    byte[] answer = null;
    for (Note note = line.hear(); note != null; note = line.hear()) {
      if (note.bytes.length == 0) {
        answer = answer == null ? standing().encode() : answer;
        line.tell(note.from, answer);
      } else {
        unanswered.clear(note.from);
        heard.put(note.from, Standing.decode(note.bytes));
      }
    }
  }

  private Standing standing() {
    return new Standing(waitNumber, wait.helpers(), line.traffic(), wait.activity().get());
  }

  private boolean hasHeardFromAllHelpers() {
    heard.computeIfAbsent(rank, _ -> standing());
    List<Integer> silent = involved().stream().filter(other -> !heard.containsKey(other)).toList();
    silent.forEach(this::ask);
    return silent.isEmpty();
  }

  /** This rank, its helpers, and their helpers as far as they are known. */
  private Set<Integer> involved() {
    Set<Integer> found = new HashSet<>(Set.of(rank));
    for (Deque<Integer> next = new ArrayDeque<>(found); !next.isEmpty(); ) {
      Standing standing = heard.get(next.remove());
      if (standing != null) {
        Arrays.stream(standing.helpers()).filter(found::add).forEach(next::add);
      }
    }
    return found;
  }

  private void ask(int other) {
    if (!unanswered.get(other)) {
      unanswered.set(other);
      line.tell(other, new byte[0]);
    }
  }

  private void weigh(long now) {
    heard.keySet().retainAll(involved());
    boolean moving = isMoving();
    certain =
        wait.helpers().length == 0
            || (!moving && heard.keySet().stream().allMatch(this::isWhereItWas));
    if (certain) {
      IntStream.range(0, size).filter(other -> !heard.containsKey(other)).forEach(this::ask);
    } else {
      suspects = moving ? Map.of() : Map.copyOf(heard);
      heard.clear();
    }
    due = now + (certain ? ROLL_CALL : moving ? PATIENCE : IN_FLIGHT);
  }

  private boolean isWhereItWas(int other) {
    Standing before = suspects.get(other);
    return before != null && before.waitNumber() == requireNonNull(heard.get(other)).waitNumber();
  }

  /** Whether a send has met its receive. A large one may take any time. */
  private boolean isMoving() {
    return heard.values().stream()
        .flatMap(standing -> standing.traffic().stream())
        .filter(Traffic::isSend)
        .anyMatch(
            send -> {
              Standing receiver = heard.get(send.destination());
              return receiver != null && receiver.traffic().stream().anyMatch(r -> r.takes(send));
            });
  }

  private String report() {
    RankReport report = new RankReport();
    for (int other = 0; other < size; other++) {
      Standing standing = heard.get(other);
      report.add(other, standing == null ? "still running" : standing.activity());
    }
    return "deadlock: ranks wait for what will never come" + report;
  }
}
