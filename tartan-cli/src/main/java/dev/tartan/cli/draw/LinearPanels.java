package dev.tartan.cli.draw;

import dev.tartan.cli.draw.Panel.Cell;
import dev.tartan.layout.LayoutConversion;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.LinearLayout.Dim;
import dev.tartan.layout.internal.LinearLayouts;
import dev.tartan.layout.internal.XorSpan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Draws linear layouts, and the conversion from one to another. The first input is the place within
 * a holder; the other inputs together number the holders.
 */
final class LinearPanels {
  private LinearPanels() {}

  static List<Panel> of(List<LinearLayout> layouts) {
    List<Panel> panels = new ArrayList<>();
    for (LinearLayout layout : layouts) {
      if (layout.inputs().isEmpty() || layout.outputs().isEmpty()) {
        throw new IllegalArgumentException("'" + layout + "' needs an input and an output");
      }
      panels.add(holders(layout));
    }
    if (layouts.size() == 2) {
      panels.add(moves(layouts.getFirst(), layouts.getLast()));
    }
    return panels;
  }

  private static Panel holders(LinearLayout layout) {
    XorSpan span = new XorSpan(images(layout));
    List<String> notes = new ArrayList<>();
    notes.add(
        layout.inputs().reversed().stream()
            .map(Dim::name)
            .collect(Collectors.joining(":", "cells show ", "")));
    if (!layout.isInjective()) {
      notes.add("each is the first of %d copies".formatted(1L << span.kernel().length));
    }
    return Panel.of(
        layout.toString(),
        LinearLayouts.shape(layout),
        index -> {
          long position = span.solve(packed(layout, index));
          return position < 0
              ? Cell.plain("-")
              : new Cell(label(layout, position), holder(layout, position));
        },
        notes);
  }

  private static Panel moves(LinearLayout source, LinearLayout given) {
    if (!source.outputs().equals(given.outputs())) {
      throw new IllegalArgumentException(
          "the layouts index different shapes, %s and %s"
              .formatted(source.outputs(), given.outputs()));
    }
    LayoutConversion conversion = LayoutConversion.between(source, given);
    LinearLayout target =
        given.transposeIns(source.inputs().stream().map(Dim::name).toArray(String[]::new));
    XorSpan span = new XorSpan(images(target));
    long[] reads = images(conversion.map());
    String title =
        conversion
            .level()
            .map(
                level ->
                    "data crosses %s; the slowest level is %s"
                        .formatted(String.join(", ", conversion.crossedLevels()), level))
            .orElse("nothing moves");
    return Panel.of(
        title,
        LinearLayouts.shape(target),
        index -> {
          long first = span.solve(packed(target, index));
          if (first < 0) {
            return Cell.plain("-");
          }
          // Moving is linear too: if any copy moves, the first does or one a basis step away.
          long[] steps = Arrays.copyOf(span.kernel(), span.kernel().length + 1);
          Arrays.sort(steps);
          for (long step : steps) {
            long to = first ^ step;
            long from = XorSpan.combine(reads, to);
            if (holder(source, from) != holder(target, to)) {
              return new Cell(label(source, from) + ">" + label(target, to), holder(source, from));
            }
          }
          long from = XorSpan.combine(reads, first);
          boolean stays = label(source, from).equals(label(target, first));
          return Cell.plain(stays ? "." : label(source, from) + ">" + label(target, first));
        },
        List.of("cells show from>to"));
  }

  /** The image of each input bit, with the first output in the low bits. */
  private static long[] images(LinearLayout layout) {
    return layout.inputs().stream()
        .flatMap(in -> Arrays.stream(layout.bases(in.name())))
        .mapToLong(image -> packed(layout, image))
        .toArray();
  }

  private static long packed(LinearLayout layout, long[] index) {
    long packed = 0;
    for (int axis = index.length - 1; axis >= 0; axis--) {
      packed = (packed << layout.outputs().get(axis).bits()) | index[axis];
    }
    return packed;
  }

  private static long holder(LinearLayout layout, long position) {
    return position >>> layout.inputs().getFirst().bits();
  }

  private static String label(LinearLayout layout, long position) {
    List<String> values = new ArrayList<>();
    long rest = position;
    for (Dim in : layout.inputs()) {
      values.addFirst(Long.toString(rest % in.size()));
      rest /= in.size();
    }
    return String.join(":", values);
  }
}
