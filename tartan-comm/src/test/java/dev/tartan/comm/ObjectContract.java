package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static dev.tartan.comm.Contract.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.Monoid;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Records, objects with codecs, and the profiler. */
final class ObjectContract {
  private record Inner(byte b, short s, float f) {}

  private record Everything(boolean z, char c, Inner inner, int i, long l, double d) {
    static Everything of(int n) {
      Inner inner = new Inner((byte) -n, (short) (300 * n), n / 3f);
      return new Everything(n % 2 == 0, (char) ('α' + n), inner, -n, 1L << (40 + n), n / 7.0);
    }
  }

  private record Named(String name) {}

  private ObjectContract() {}

  private static List<String> each(int ranks, IntFunction<String> text) {
    return IntStream.range(0, ranks).mapToObj(text).toList();
  }

  static void recordsTravelAsTheyAre(Communicator comm) {
    Everything mine = Everything.of(comm.rank());
    Everything[] all =
        IntStream.range(0, comm.size()).mapToObj(Everything::of).toArray(Everything[]::new);
    assertArrayEquals(all, comm.allGather(new Everything[] {mine}));
    assertArrayEquals(new Everything[] {mine}, comm.scatter(all, 0));
    assertEquals(all[0], comm.broadcast(mine, 0));
    assertEquals(mine, comm.sendReceive(mine, comm.rank(), comm.rank()));
    assertEquals(List.of(all), comm.objects(Codec.ofRecord(Everything.class)).allGather(mine));
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertRefused(refusal, () -> comm.broadcast(new Named("x"), 0), "String", "codec");
    assertRefused(refusal, () -> comm.allGather(List.of(1)), "codec");
    assertRefused(refusal, () -> comm.allReduce(all, Monoid.SUM), "sum", "Everything[]");
  }

  static void objectsMove(Communicator comm) {
    ObjectCommunicator<String> strings = comm.objects(Codec.STRING);
    int self = comm.rank();
    List<String> all = each(comm.size(), "é"::repeat);
    assertEquals(all, strings.allGather(all.get(self)));
    assertEquals(self == 0 ? all : List.of(), strings.gather(all.get(self), 0));
    assertEquals(all.get(self), strings.scatter(self == 0 ? all : null, 0));
    assertEquals("root", strings.broadcast(self == 0 ? "root" : null, 0));
    assertEquals(
        each(comm.size(), from -> from + ">" + self),
        strings.allToAll(each(comm.size(), to -> self + ">" + to)));
    assertEquals(
        self == 0 ? all : List.of(),
        List.copyOf(strings.sparseAllToAll(Map.of(0, all.get(self))).values()));
    strings.send("note", self);
    assertEquals("note", strings.receive(self));
  }

  static void objectsReduceInRankOrder(Communicator comm) {
    ObjectCommunicator<String> strings = comm.objects(Codec.STRING);
    String mine = Integer.toString(comm.rank());
    IntFunction<String> upTo = ranks -> "0123456789".substring(0, ranks);
    assertEquals(upTo.apply(comm.size()), strings.allReduce(mine, String::concat));
    assertEquals(upTo.apply(comm.rank() + 1), strings.scan(mine, String::concat));
    assertEquals(upTo.apply(comm.rank()), strings.exscan(mine, String::concat).orElse(""));
    assertEquals(comm.rank() == 0, strings.reduce(mine, String::concat, 0).isPresent());
    assertEquals(
        List.of(upTo.apply(comm.size()), "x".repeat(comm.size())),
        comm.objects(Codec.STRING.list())
            .allReduce(List.of(mine, "x"), ObjectCommunicator.elementwise(String::concat)));
  }

  static void profilesAggregateNestedSections(Communicator comm) {
    Profiler profiler = new Profiler(comm);
    for (int step = 0; step < 2; step++) {
      try (Profiler.Section _ = profiler.time("step")) {
        try (Profiler.Section _ = profiler.time("swap")) {
          comm.allToAll(new long[comm.size()]);
        }
        if (comm.rank() == comm.size() - 1 && step == 1) {
          profiler.time("\"last\"");
        }
      }
      profiler.time("rest").close();
    }
    Profile profile = profiler.report();
    assertEquals(
        List.of("step", "step/swap", "step/\"last\"", "rest"),
        profile.entries().stream().map(Profile.Entry::path).toList());
    Profile.Entry outer = profile.entries().get(0);
    Profile.Entry inner = profile.entries().get(1);
    double bytes = 16.0 * (comm.size() - 1);
    assertEquals(2L * comm.size(), inner.calls());
    assertEquals(new Profile.Spread(bytes, bytes, bytes), inner.bytesSent());
    assertEquals(inner.bytesSent(), outer.bytesReceived());
    assertTrue(0 < inner.seconds().min() && inner.seconds().max() <= outer.seconds().max());
    assertEquals(1, profile.entries().get(2).ranks());
    assertMentions(profile.toString(), "max sent", "\n  swap ");
    assertMentions(profile.toJson(), "{\"path\": \"step/\\u0022last\\u0022\", \"ranks\": 1,");
  }
}
