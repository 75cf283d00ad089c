package dev.tartan.cli.draw;

import dev.tartan.cli.draw.Panel.Cell;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.DistributionText;
import dev.tartan.layout.internal.LinearLayouts;
import java.util.ArrayList;
import java.util.List;

/** The panels for one layout, or for two and the move between them, as text or as SVG. */
public final class Drawing {
  // In pixels, for a monospace font of size 13.
  private static final int CHARACTER = 8;
  private static final int LINE = 22;
  private static final int BASELINE = 15;
  private static final int MARGIN = 10;

  private final List<Panel> panels;

  private Drawing(List<Panel> panels) {
    this.panels = panels;
  }

  /** Reads one or two layouts. If either is linear, both are drawn as linear layouts. */
  public static Drawing of(List<String> layouts, Mesh mesh) {
    if (layouts.stream().noneMatch(Drawing::isLinear)) {
      return new Drawing(
          DistributionPanels.of(
              layouts.stream().map(text -> DistributionText.parse(text, mesh)).toList()));
    }
    List<LinearLayout> linear = new ArrayList<>();
    for (String text : layouts) {
      linear.add(
          isLinear(text)
              ? LinearLayouts.withTensorOutputs(LinearLayout.parse(text))
              : LinearLayout.of(DistributionText.parse(text, mesh)));
    }
    return new Drawing(LinearPanels.of(linear));
  }

  private static boolean isLinear(String text) {
    return text.contains("->") || text.contains("=[");
  }

  /** Lines for a terminal. */
  public String text(boolean coloured) {
    List<String> lines = new ArrayList<>();
    for (Panel panel : panels) {
      lines.add(panel.title());
      int[] widths = panel.widths();
      for (List<Cell> row : panel.rows()) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
          Cell cell = row.get(column);
          String padded = " ".repeat(1 + widths[column] - cell.label().length()) + cell.label();
          line.append(coloured && cell.isColoured() ? onColour(padded, cell.rgb()) : padded);
        }
        lines.add(line.toString());
      }
      lines.addAll(panel.notes());
      lines.add("");
    }
    return String.join("\n", lines);
  }

  /** Black on the nearest colour of the 6x6x6 cube, which all terminals have. */
  private static String onColour(String text, int rgb) {
    int cube = 0;
    for (int shift = 16; shift >= 0; shift -= 8) {
      cube = cube * 6 + Math.max(0, ((rgb >> shift) & 0xff) - 35) / 40;
    }
    return "\033[38;5;16;48;5;" + (16 + cube) + "m" + text + "\033[0m";
  }

  /** A whole SVG document. */
  public String svg() {
    StringBuilder body = new StringBuilder();
    int y = MARGIN;
    int right = 0;
    for (Panel panel : panels) {
      body.append(svgText(MARGIN, y, " font-weight=\"bold\"", panel.title()));
      right = Math.max(right, MARGIN + CHARACTER * panel.title().length());
      y += LINE;
      for (List<Cell> row : panel.rows()) {
        right = Math.max(right, appendRow(body, row, panel.widths(), y));
        y += LINE;
      }
      for (String note : panel.notes()) {
        body.append(svgText(MARGIN, y, "", note));
        right = Math.max(right, MARGIN + CHARACTER * note.length());
        y += LINE;
      }
      y += MARGIN;
    }
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="monospace" font-size="13">
        <rect width="100%%" height="100%%" fill="white"/>
        %s</svg>
        """
        .formatted(right + MARGIN, y, body);
  }

  private static int appendRow(StringBuilder body, List<Cell> row, int[] widths, int y) {
    int x = MARGIN;
    for (int column = 0; column < widths.length; column++) {
      Cell cell = row.get(column);
      int width = CHARACTER * (widths[column] + 2);
      if (cell.isColoured()) {
        body.append(
            "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"#%06x\" stroke=\"white\"/>\n"
                .formatted(x, y, width, LINE, cell.rgb()));
      }
      body.append(svgText(x + width / 2, y, " text-anchor=\"middle\"", cell.label()));
      x += width;
    }
    return x;
  }

  private static String svgText(int x, int y, String attributes, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return "<text x=\"%s\" y=\"%s\"%s>%s</text>\n".formatted(x, y + BASELINE, attributes, escaped);
  }
}
