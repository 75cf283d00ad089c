package dev.tartan.layout.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text that {@link Distribution#toString} and {@link Mesh#toString} write. */
public final class DistributionText {
  private static final Pattern AXIS =
      Pattern.compile("(\\d+)(?:/([^%\\[\\]]+)(?:%(\\d+)|\\[([\\d,]+)\\])?)?");
  private static final Pattern MESH_AXIS = Pattern.compile("([^=]+)=(\\d{1,9})");
  private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![\\d,]*\\])");

  private DistributionText() {}

  /** Reads {@code [8/x, 6/y%2] on (x=2, y=3)}. The outer brackets and the mesh are optional. */
  public static Distribution parse(String text, Mesh defaultMesh) {
    String[] halves = text.split("\\s+on\\s+", 2);
    Mesh mesh = halves.length == 2 ? parseMesh(halves[1]) : defaultMesh;
    try {
      List<Matcher> axes = new ArrayList<>();
      for (String axis : COMMA_OUTSIDE_BRACKETS.split(unwrapped(halves[0], "[", "]"), -1)) {
        axes.add(matched(AXIS, axis));
      }
      long[] shape = axes.stream().mapToLong(axis -> Long.parseLong(axis.group(1))).toArray();
      Distribution result = Distribution.replicated(mesh, shape);
      for (int axis = 0; axis < shape.length; axis++) {
        result = placed(result, axis, axes.get(axis));
      }
      return result;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a distribution such as '8/x,6/y%2': " + e.getMessage(), e);
    }
  }

  /** Reads {@code x=2,y=3}, with or without parentheses. */
  public static Mesh parseMesh(String text) {
    try {
      List<Matcher> axes =
          Arrays.stream(unwrapped(text, "(", ")").split(",", -1))
              .map(axis -> matched(MESH_AXIS, axis))
              .toList();
      return Mesh.of(
          axes.stream().map(axis -> axis.group(1)).toList(),
          axes.stream().mapToInt(axis -> Integer.parseInt(axis.group(2))).toArray());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a mesh such as 'x=2,y=3': " + e.getMessage(), e);
    }
  }

  private static Distribution placed(Distribution d, int axis, Matcher text) {
    if (text.group(2) == null) {
      return d;
    }
    String[] meshAxes = text.group(2).split("\\+", -1);
    if (text.group(3) != null) {
      return d.withCyclic(axis, Long.parseLong(text.group(3)), meshAxes);
    }
    if (text.group(4) == null) {
      return d.withBlocks(axis, meshAxes);
    }
    long[] cuts = Arrays.stream(text.group(4).split(",", -1)).mapToLong(Long::parseLong).toArray();
    return d.withBlocks(axis, cuts, meshAxes);
  }

  private static String unwrapped(String text, String open, String close) {
    String dense = text.replaceAll("\\s", "");
    return dense.startsWith(open) && dense.endsWith(close)
        ? dense.substring(1, dense.length() - 1)
        : dense;
  }

  private static Matcher matched(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("cannot read '" + text + "'");
    }
    return matcher;
  }
}
