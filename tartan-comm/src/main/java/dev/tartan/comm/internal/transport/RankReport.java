package dev.tartan.comm.internal.transport;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What each rank was doing, a line for each set of ranks that did the same. */
public final class RankReport {
  private static final int MOST_RANKS_NAMED = 16;

  private final Map<String, List<Integer>> ranksByActivity = new LinkedHashMap<>();

  public void add(int rank, String activity) {
    ranksByActivity.computeIfAbsent(activity, _ -> new ArrayList<>()).add(rank);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    ranksByActivity.forEach(
        (activity, ranks) -> {
          text.append(ranks.size() == 1 ? "\n  rank " : "\n  ranks ");
          text.append(
              ranks.stream().limit(MOST_RANKS_NAMED).map(String::valueOf).collect(joining(", ")));
          if (ranks.size() > MOST_RANKS_NAMED) {
            text.append(" and ").append(ranks.size() - MOST_RANKS_NAMED).append(" more");
          }
          text.append(": ").append(activity);
        });
    return text.toString();
  }
}
