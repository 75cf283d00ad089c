package dev.tartan.layout;

import java.util.List;
import java.util.Optional;

/**
 * The cheapest way from one {@link LinearLayout} to another: across which levels data must move.
 *
 * <p>The levels are the layouts' inputs, fastest first: offset and mesh axes, or register, lane,
 * warp and block. A conversion is an immutable value, and no method is collective.
 */
public final class LayoutConversion {
  private final LinearLayout map;
  private final LinearLayout remainder;

  private LayoutConversion(LinearLayout map) {
    this.map = map;
    LinearLayout rest = map;
    for (String level : map.ins().names().reversed()) {
      // Tested on the whole map: once a level is divided out, what it fed is no longer visible.
      if (withoutSelection(map, level).isTrivialOver(level)) {
        rest = withoutSelection(rest, level).quotient(level).orElseThrow();
      }
    }
    this.remainder = rest;
  }

  /**
   * Finds the conversion between two layouts that have the same inputs. Only the size of the first,
   * fastest input may differ.
   *
   * @throws IllegalArgumentException if the source lacks an element that the target has
   */
  public static LayoutConversion between(LinearLayout source, LinearLayout target) {
    List<String> levels = source.ins().names();
    List<String> fastest = levels.subList(0, Math.min(1, levels.size()));
    BitFields slower = source.ins().without(fastest);
    target.ins().without(fastest).requireFits(slower, "the layouts have different levels");
    slower.requireFits(target.ins().without(fastest), "the layouts have different levels");
    LinearLayout ordered = target.transposeIns(levels.toArray(String[]::new));
    return new LayoutConversion(ordered.invertAndCompose(source));
  }

  /**
   * Clears the block from a level to the others. That block only selects what a place reads from
   * data that is already at its level, as when a replicated tensor is split; it moves nothing.
   */
  private static LinearLayout withoutSelection(LinearLayout map, String level) {
    long input = (map.ins().get(level).size() - 1) << map.ins().shift(level);
    long output = (map.outs().get(level).size() - 1) << map.outs().shift(level);
    return new LinearLayout(
        map.ins(), map.outs(), x -> (x & input) != 0 ? map.image(x) & output : map.image(x));
  }

  /** Returns the map from each target position to the source position that it reads. */
  public LinearLayout map() {
    return map;
  }

  /** Returns the quotient of {@link #map} by all the levels that nothing crosses. */
  public LinearLayout remainder() {
    return remainder;
  }

  /** Returns the levels that some element crosses, fastest first. */
  public List<String> crossedLevels() {
    return remainder.ins().names();
  }

  /** Returns the slowest level that some element crosses, or nothing if all stay in place. */
  public Optional<String> level() {
    return crossedLevels().reversed().stream().findFirst();
  }

  @Override
  public String toString() {
    return level().isEmpty() ? "nothing moves" : "data crosses " + crossedLevels();
  }
}
