package dev.tartan.io;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.io.internal.SparseTensors;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Counts, by plain loops, in the graph whose edges are a symmetric matrix's stored entries. */
final class Graph {
  private final int[][] neighbours;
  private final long loops;

  /** Collective. */
  Graph(Tensor matrix) {
    List<long[]> positions = positions(matrix);
    long[] from = positions.getFirst();
    long[] to = positions.getLast();
    neighbours = new int[(int) matrix.extent(0)][];
    for (int node = 0, end = 0; node < neighbours.length; node++) {
      int start = end;
      while (end < from.length && from[end] == node) {
        end++;
      }
      neighbours[node] = Arrays.stream(to, start, end).mapToInt(Math::toIntExact).toArray();
    }
    loops = IntStream.range(0, from.length).filter(i -> from[i] == to[i]).count();
  }

  /** Returns each axis's indices of all stored entries, in row-major order. Collective. */
  static List<long[]> positions(Tensor sparse) {
    return SparseTensors.entriesToWrite(sparse).coordinates().stream()
        .map(axis -> sparse.world().fromLocal(axis.as(DType.INT64)).toLongArray())
        .toList();
  }

  long loops() {
    return loops;
  }

  /** Spells the counts as SOURCES.md does. */
  String counts() {
    return "triangles %s, components %s, diagonal entries %s"
        .formatted(triangles(), components(), loops);
  }

  int diameter() {
    int longest = 0;
    int[] queue = new int[neighbours.length];
    for (int node = 0; node < neighbours.length; node++) {
      longest = Math.max(longest, search(node, new int[neighbours.length], queue));
    }
    return longest;
  }

  private long triangles() {
    long count = 0;
    for (int a = 0; a < neighbours.length; a++) {
      for (int b : neighbours[a]) {
        for (int c : neighbours[b]) {
          count += a < b && b < c && Arrays.binarySearch(neighbours[a], c) >= 0 ? 1 : 0;
        }
      }
    }
    return count;
  }

  private int components() {
    int count = 0;
    int[] levels = new int[neighbours.length];
    int[] queue = new int[neighbours.length];
    for (int node = 0; node < neighbours.length; node++) {
      if (levels[node] == 0) {
        search(node, levels, queue);
        count++;
      }
    }
    return count;
  }

  /** Numbers the levels of a breadth-first search from 1, and returns the most hops. */
  private int search(int source, int[] levels, int[] queue) {
    levels[source] = 1;
    queue[0] = source;
    int end = 1;
    for (int at = 0; at < end; at++) {
      for (int next : neighbours[queue[at]]) {
        if (levels[next] == 0) {
          levels[next] = levels[queue[at]] + 1;
          queue[end++] = next;
        }
      }
    }
    return levels[queue[end - 1]] - 1;
  }
}
