package dev.tartan.comm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Nested timers that also count the bytes this rank moves. Only {@link #report} is collective, so
 * ranks may enter different sections.
 */
public final class Profiler {
  /** A running timer. */
  public interface Section extends AutoCloseable {
    /** Stops it, and any section still open inside it. */
    @Override
    void close();
  }

  private record Reading(long calls, long nanos, long sent, long received) {
    Reading plus(Reading other) {
      return new Reading(
          calls + other.calls, nanos + other.nanos, sent + other.sent, received + other.received);
    }

    Reading since(Reading start) {
      return new Reading(1, nanos - start.nanos, sent - start.sent, received - start.received);
    }
  }

  private final class Timer implements Section {
    private final String path;
    private final Reading start = now();

    Timer(String path) {
      this.path = path;
    }

    @Override
    public void close() {
      Reading end = now();
      while (open.contains(this)) {
        Timer innermost = open.pop();
        totals.merge(innermost.path, end.since(innermost.start), Reading::plus);
      }
    }
  }

  private final Communicator comm;
  private final Deque<Timer> open = new ArrayDeque<>();
  private final Map<String, Reading> totals = new LinkedHashMap<>();

  /** Makes a profiler for this rank. */
  public Profiler(Communicator comm) {
    this.comm = requireNonNull(comm, "comm");
  }

  /** Starts a section inside the innermost open one. Sections of one path add up. */
  public Section time(String name) {
    if (name.isEmpty() || name.contains("/")) {
      throw new IllegalArgumentException("a section needs a name without '/', not '" + name + "'");
    }
    String path = open.isEmpty() ? name : open.element().path + "/" + name;
    totals.putIfAbsent(path, new Reading(0, 0, 0, 0));
    open.push(new Timer(path));
    return open.element();
  }

  private Reading now() {
    return new Reading(0, System.nanoTime(), comm.bytesSent(), comm.bytesReceived());
  }

  /** Returns what the closed sections measured, over all ranks. Collective. */
  public Profile report() {
    List<List<String>> paths =
        comm.objects(Codec.STRING.list()).allGather(List.copyOf(totals.keySet()));
    Iterator<Reading> readings =
        List.of(comm.allGather(totals.values().toArray(Reading[]::new))).iterator();
    Map<String, List<Reading>> byPath = new LinkedHashMap<>();
    paths.stream()
        .flatMap(List::stream)
        .forEach(path -> byPath.computeIfAbsent(path, _ -> new ArrayList<>()).add(readings.next()));
    return new Profile(entriesUnder("", byPath).toList());
  }

  private static Stream<Profile.Entry> entriesUnder(
      String prefix, Map<String, List<Reading>> byPath) {
    return byPath.entrySet().stream()
        .filter(section -> isChild(section.getKey(), prefix))
        .flatMap(
            section ->
                Stream.concat(
                    Stream.of(entry(section.getKey(), section.getValue())),
                    entriesUnder(section.getKey() + "/", byPath)));
  }

  private static boolean isChild(String path, String prefix) {
    return path.startsWith(prefix) && path.indexOf('/', prefix.length()) < 0;
  }

  private static Profile.Entry entry(String path, List<Reading> ranks) {
    return new Profile.Entry(
        path,
        ranks.size(),
        ranks.stream().mapToLong(Reading::calls).sum(),
        spread(ranks, reading -> (double) reading.nanos / 1e9),
        spread(ranks, reading -> (double) reading.sent),
        spread(ranks, reading -> (double) reading.received));
  }

  private static Profile.Spread spread(List<Reading> ranks, ToDoubleFunction<Reading> figure) {
    var summary = ranks.stream().mapToDouble(figure).summaryStatistics();
    return new Profile.Spread(summary.getMin(), summary.getAverage(), summary.getMax());
  }
}
