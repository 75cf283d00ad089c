package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.tartan.comm.internal.transport.Inquiry;
import dev.tartan.comm.internal.transport.Traffic;
import dev.tartan.comm.internal.transport.Wait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The search for a deadlock, on a simulated clock. */
class InquiryTest {
  private static final int HOUR = 3600;

  private final List<Rank> ranks = IntStream.range(0, 4).mapToObj(Rank::new).toList();
  private long nanos;
  private int notes;

  private final class Rank implements Inquiry.Line {
    private final int number;
    private final Inquiry inquiry;
    private final Queue<Inquiry.Note> inbox = new ArrayDeque<>();
    private final List<Traffic> traffic = new ArrayList<>();
    private boolean waits;

    Rank(int number) {
      this.number = number;
      this.inquiry = new Inquiry(number, 4, this, () -> nanos);
    }

    void waitFor(int... helpers) {
      waits = true;
      inquiry.begin(new Wait(helpers, () -> "stuck " + number));
    }

    @Override
    public void tell(int rank, byte[] note) {
      notes++;
      ranks.get(rank).inbox.add(new Inquiry.Note(number, note));
    }

    @Override
    public Inquiry.Note hear() {
      return inbox.poll();
    }

    @Override
    public List<Traffic> traffic() {
      return traffic;
    }
  }

  private String reportWithin(int seconds) {
    for (int step = 0; step < 10 * seconds; step++) {
      nanos += 100_000_000;
      for (Rank rank : ranks) {
        String report = rank.waits ? rank.inquiry.step() : null;
        if (report != null) {
          return report;
        }
      }
    }
    return null;
  }

  @Test
  void aCycleIsFoundWhileOthersCompute() {
    IntStream.range(0, 3).forEach(rank -> ranks.get(rank).waitFor((rank + 1) % 3));
    assertMentions(reportWithin(20), "rank 0: stuck 0", "rank 2: stuck 2", "rank 3: still running");
  }

  @Test
  void aHelperThatComputesIsAskedOnceAndLeftAlone() {
    ranks.get(0).waitFor(1);
    ranks.get(1).waitFor(0, 3);
    assertNull(reportWithin(HOUR));
    assertEquals(6, notes);
    ranks.get(3).waits = true;
    ranks.get(3).inquiry.begin(Wait.LEFT);
    assertMentions(reportWithin(20), "rank 3: left");
  }

  @Test
  void aLongTransferIsNoDeadlockButOneWithAnotherTagIs() {
    ranks.get(0).traffic.add(new Traffic(1, 0, 1, 5, true));
    ranks.get(1).traffic.add(new Traffic(1, 0, 1, 5, false));
    ranks.get(0).waitFor(1);
    ranks.get(1).waitFor(0);
    assertNull(reportWithin(HOUR));
    ranks.get(1).traffic.set(0, new Traffic(1, 0, 1, 6, false));
    assertMentions(reportWithin(20), "stuck 1");
  }

  @Test
  void ranksThatKeepEachOtherBusyAreLeftAlone() {
    ranks.get(0).waitFor(1);
    for (int round = 0; round < 500; round++) {
      ranks.get(1).waitFor(2);
      ranks.get(2).waitFor(1);
      assertNull(reportWithin(7));
    }
  }

  @Test
  void timeSpentSuspendedDoesNotCount() {
    ranks.get(0).waitFor(1);
    ranks.get(1).waitFor(0);
    assertNull(reportWithin(5));
    nanos += HOUR * 1_000_000_000L;
    assertNull(reportWithin(10));
    assertMentions(reportWithin(10), "deadlock");
  }
}
