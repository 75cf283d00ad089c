package dev.tartan.comm.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Received;
import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.format.Destination;
import dev.tartan.comm.internal.format.Fit;
import dev.tartan.comm.internal.format.Format;
import dev.tartan.comm.internal.format.Formats;
import dev.tartan.comm.internal.transport.Transfer;
import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of an exchange: divide the data, learn the counts, find room, and move the rows. */
final class ExchangeCall<A> {
  /** What leaves this rank. A scatter's receivers send nothing, and know no type yet. */
  private record Outgoing(Route route, Strided rows, Parts parts, @Nullable Strided header) {}

  /** The source is the outgoing rows, or their copy if the result would overwrite them. */
  private record Incoming<A>(
      Destination<A> destination, Parts parts, long rowBytes, Strided source) {}

  private final Member member;
  private final Transport transport;
  private final Pattern pattern;
  private final @Nullable A data;
  private final PartOptions sending;
  private final PartOptions receiving;
  private final RowExchange.@Nullable Target<A> target;
  private final Call call;

  /** Whether every rank can tell what it receives without asking. */
  private final boolean knowsCounts;

  ExchangeCall(
      Member member,
      Pattern pattern,
      @Nullable A data,
      PartOptions sending,
      PartOptions receiving,
      RowExchange.@Nullable Target<A> target) {
    this.member = member;
    this.transport = member.transport();
    this.pattern = pattern;
    this.data = data;
    this.sending = sending;
    this.receiving = receiving;
    this.target = target;
    this.call = member.call(pattern.operation());
    this.knowsCounts =
        !pattern.alwaysTellsCounts()
            && (receiving.hasCounts() || !(pattern.replicates() || sending.varies()));
  }

  Received<A> run(Function<Call, Route> routing) {
    boolean strict = member.state().isStrict();
    boolean votes = strict || !pattern.followsEdges();
    boolean asksCounts = strict || !knowsCounts || pattern == Pattern.ALL_GATHER;
    Outgoing out = step(votes && asksCounts, () -> divide(routing.apply(call)));
    Broadcasts.Announcement<A> sent =
        out.header == null
            ? new Broadcasts.Announcement<>(Formats.of(data).describePacked(out.rows), 0, data)
            : Broadcasts.announce(member, call, out.header, data, out.route.sources()[0]);
    Route route;
    long[] told;
    if (pattern == Pattern.SPARSE_ALL_TO_ALL) {
      SortedMap<Integer, Long> partners = tellPartners(out);
      int[] sources = partners.keySet().stream().mapToInt(Integer::intValue).toArray();
      route = Route.of(sources, out.route.destinations());
      told = partners.values().stream().mapToLong(Long::longValue).toArray();
    } else {
      route = out.route;
      told = asksCounts ? tellCounts(out) : null;
    }
    Incoming<A> in = step(votes, () -> findRoom(sent, route, out, told));
    move(route, out, in);
    boolean reshaped = target != null && in.parts.end() > 0 && target.fit() == Fit.RESHAPED;
    long[] shape = reshaped ? sent.descriptor().withRows(in.parts.end()).shape() : null;
    return new ReceivedRows<>(in.destination.finish(), route.sources(), in.parts, shape);
  }

  private <T> T step(boolean votes, Supplier<T> local) {
    return votes ? call.agree(local) : call.prepare(local);
  }

  private Outgoing divide(Route route) {
    if (pattern == Pattern.SCATTER && route.destinations().length == 0) {
      Strided nothing = Strided.empty(DType.INT8, 0);
      return new Outgoing(route, nothing, Parts.packed(new long[0]), Broadcasts.emptyHeader(call));
    }
    Format<A> format = Formats.of(data);
    format.requireArray();
    Strided packed = format.pack(requireNonNull(data)).contiguous();
    Strided rows = packed.ndim() == 0 ? packed.insertAxis(0) : packed;
    Parts parts = sending.divide(pattern, rows.extent(0), route.destinations().length);
    if (pattern == Pattern.SCATTER) {
      return new Outgoing(route, rows, parts, Broadcasts.header(call, data, rows));
    }
    Descriptor descriptor = format.describePacked(rows);
    describe(call, pattern, descriptor.element(), descriptor.rowShape(), knowsCounts);
    if (pattern == Pattern.ALL_TO_ALL) {
      call.fact("parts", isRegular() ? equalParts(parts.counts()[0]) : "as given");
    } else if (pattern == Pattern.GATHER || pattern == Pattern.ALL_GATHER) {
      call.offer(parts.counts()[0]);
    }
    return new Outgoing(route, rows, parts, null);
  }

  static void describe(
      Call call, Pattern pattern, String element, long[] rowShape, boolean knowsCounts) {
    call.fact("type", element).fact("row shape", rowShape);
    if (!pattern.alwaysTellsCounts()) {
      call.fact("receive counts", knowsCounts ? "known" : "derived");
    }
  }

  static String equalParts(long rows) {
    return "of " + rows;
  }

  private boolean isRegular() {
    return !sending.varies()
        && !receiving.varies()
        && !sending.hasDisplacements()
        && !receiving.hasDisplacements();
  }

  private SortedMap<Integer, Long> tellPartners(Outgoing out) {
    SortedMap<Integer, Long> counts = new TreeMap<>();
    for (int i = 0; i < out.route.destinations().length; i++) {
      counts.put(out.route.destinations()[i], out.parts.counts()[i]);
    }
    return transport.tellPartners(counts);
  }

  private long[] tellCounts(Outgoing out) {
    int sources = out.route.sources().length;
    if (pattern == Pattern.GATHER || pattern == Pattern.ALL_GATHER) {
      return Arrays.copyOf(call.offers(), sources);
    }
    MemorySegment mine = JavaArrays.copyOf(out.parts.counts()).segment();
    MemorySegment theirs = Strided.empty(DType.INT64, sources).segment();
    if (pattern == Pattern.ALL_TO_ALL) {
      transport.allToAll(mine, theirs);
    } else {
      MemorySegment[] send = Transfer.equalParts(mine, out.route.destinations().length);
      run(out.route, out.route.transfer(send, Transfer.equalParts(theirs, sources)));
    }
    return theirs.toArray(JAVA_LONG);
  }

  private Incoming<A> findRoom(
      Broadcasts.Announcement<A> sent, Route route, Outgoing out, long @Nullable [] told) {
    Format<A> format = sent.format();
    Descriptor rows = sent.descriptor();
    int sources = route.sources().length;
    if (pattern == Pattern.GATHER && sources == 0) {
      Destination<A> empty = Destination.fresh(format, rows.withRows(0));
      return new Incoming<>(empty, Parts.packed(new long[0]), rows.rowBytes(), out.rows);
    }
    Parts parts = receiving.place(expectedCounts(route, out.parts, told));
    if (receiving.hasDisplacements()) {
      parts.requireDisjoint();
    }
    Descriptor wanted = rows.withRows(parts.end());
    Destination<A> destination =
        target == null
            ? Destination.fresh(format, wanted)
            : Destination.of(
                format,
                wanted,
                requireNonNull(target.buffer(), "the buffer is null"),
                target.fit());
    if (parts.total() < parts.end()) {
      destination.fillGaps();
    }
    Strided memory = destination.memory();
    boolean inPlace =
        pattern == Pattern.ALL_GATHER
            && out.rows.address()
                == memory.address() + parts.starts()[member.rank()] * rows.rowBytes();
    Strided source = out.rows.mayOverlap(memory) && !inPlace ? out.rows.copy() : out.rows;
    return new Incoming<>(destination, parts, rows.rowBytes(), source);
  }

  private long[] expectedCounts(Route route, Parts outgoing, long @Nullable [] told) {
    int sources = route.sources().length;
    long[] expected;
    if (receiving.hasCounts()) {
      expected = receiving.counts(sources);
    } else if (knowsCounts) {
      long each = outgoing.counts().length == 0 ? sending.count().orElse(0) : outgoing.counts()[0];
      expected = Parts.checked("counts", Parts.repeat(each, sources), sources, "sources");
    } else {
      return requireNonNull(told);
    }
    int wrong = told == null ? -1 : Arrays.mismatch(expected, told);
    if (told != null && wrong >= 0) {
      throw new IllegalArgumentException(
          "the receive count for rank %d is %d, but it sends %d"
              .formatted(route.sources()[wrong], expected[wrong], told[wrong]));
    }
    int self = member.rank();
    if ((pattern == Pattern.ALL_GATHER || pattern == Pattern.ALL_TO_ALL)
        && expected[self] != outgoing.counts()[self]) {
      throw new IllegalArgumentException(
          "the rank's own receive count is %d, but it sends itself %d"
              .formatted(expected[self], outgoing.counts()[self]));
    }
    return expected;
  }

  private void move(Route route, Outgoing out, Incoming<A> in) {
    MemorySegment whole = in.destination.memory().segment();
    MemorySegment[] receive = in.parts.cut(whole, in.rowBytes);
    MemorySegment source = in.source.segment();
    MemorySegment[] send = out.parts.cut(source, in.rowBytes);
    Transfer transfer = route.transfer(send, receive);
    if (pattern == Pattern.ALL_GATHER) {
      transport.allGather(send[0], whole, receive);
    } else if (pattern == Pattern.ALL_TO_ALL && isRegular()) {
      transport.allToAll(source.asSlice(0, whole.byteSize()), whole);
    } else {
      // A count of 0 that is wrong must fail here, not leave the sender waiting.
      run(route, knowsCounts ? transfer.keepingEmptyParts() : transfer);
    }
    member.count(transfer.bytesSent(member.rank()), transfer.bytesReceived(member.rank()));
  }

  private void run(Route route, Transfer transfer) {
    if (pattern.followsEdges()) {
      Neighbors.run(member, call, route, transfer);
    } else {
      transfer.run(transport);
    }
  }
}
