package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lays out the panels of sheets. */
final class Batches {
  private final BlockProduct product;
  private final Map<Batch.Walk, Batch.Walk> walks = new HashMap<>();

  Batches(BlockProduct product) {
    this.product = product;
  }

  Batch of(Sheet sheet) {
    List<Batch.Slab> slabs = new ArrayList<>();
    for (List<Integer> links : sheet.slabs(product)) {
      slabs.add(
          new Batch.Slab(
              factor(sheet, product.left, sheet.rows(), links, false),
              factor(sheet, product.right, sheet.columns(), links, true)));
    }
    Layout layout =
        new Layout(
            product.output,
            Mirror.identity(product.output.count()),
            product.left.free,
            product.right.free,
            sheet.batchSize(product),
            sheet.height(product),
            sheet.width(product));
    long down = 0;
    for (int row : sheet.rows()) {
      long across = 0;
      for (int column : sheet.columns()) {
        int[] segments = product.segments(row, column);
        int tile = product.result.indexOf(TiledTerm.pick(segments, product.output));
        layout.add(
            segments,
            new Structure.Image(tile, Mirror.identity(product.output.count())),
            1,
            down,
            across);
        across += product.right.free.size(segments);
      }
      down += product.left.size(row);
    }
    return new Batch(slabs, layout.panel(), sheet.products(product));
  }

  /** The weights of the links go to the right term, which is the smaller. */
  private Batch.Panel factor(
      Sheet sheet,
      BlockProduct.Side side,
      List<Integer> lines,
      List<Integer> links,
      boolean weighted) {
    long length = lines.stream().mapToLong(side::size).sum();
    long depth = links.stream().mapToLong(product::linkSize).sum();
    Layout layout =
        new Layout(
            side.term.labels(),
            side.tile(side.segments(lines.getFirst(), links.getFirst())).mirror(),
            side.free,
            product.summed,
            sheet.batchSize(product),
            length,
            depth);
    long down = 0;
    for (int line : lines) {
      long across = 0;
      for (int link : links) {
        int[] segments = side.segments(line, link);
        layout.add(
            segments, side.tile(segments), weighted ? product.linkWeight(link) : 1, down, across);
        across += product.linkSize(link);
      }
      down += side.size(line);
    }
    return layout.panel();
  }

  /**
   * A panel whose three axes lie in the order of its first tile's own, so that copies move long
   * runs.
   */
  private final class Layout {
    private final Labels labels;
    private final List<Labels> groups;
    private final long[] shape;
    private final long[] strides = new long[3];
    private final List<Batch.Piece> pieces = new ArrayList<>();

    Layout(Labels labels, Mirror first, LabelGrid down, LabelGrid across, long... shape) {
      this.labels = labels;
      this.groups = List.of(product.batch.labels(), down.labels(), across.labels());
      this.shape = shape;
      Comparator<Integer> byLastAxis =
          Comparator.comparingInt(
              axis ->
                  groups.get(axis).stream()
                      .map(labels::indexOf)
                      .filter(own -> own >= 0)
                      .map(first::source)
                      .max()
                      .orElse(-1));
      long stride = 1;
      for (int axis : Stream.of(2, 1, 0).sorted(byLastAxis.reversed()).toList()) {
        strides[axis] = stride;
        stride *= shape[axis];
      }
    }

    void add(int[] segments, Structure.Image image, int weight, long down, long across) {
      Mirror mirror = image.mirror();
      long[] inTile = stridesByLabel(segments, mirror);
      Batch.Walk walk = new Batch.Walk(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (int axis = 0; axis < strides.length; axis++) {
        long stride = strides[axis];
        for (int i = groups.get(axis).count() - 1; i >= 0; i--) {
          int label = groups.get(axis).get(i);
          long extent = product.byLabel.get(label).size(segments[label]);
          if (extent > 1) {
            walk.extents().addFirst(extent);
            walk.inTile().addFirst(inTile[label]);
            walk.inPanel().addFirst(stride);
          }
          stride *= extent;
        }
      }
      pieces.add(
          new Batch.Piece(
              image.tile(),
              down * strides[1] + across * strides[2],
              walks.computeIfAbsent(walk, first -> first),
              mirror.negates() ? -weight : weight,
              mirror.conjugates()));
    }

    /** Returns how far each label steps in the stored tile. A repeated one walks a diagonal. */
    private long[] stridesByLabel(int[] segments, Mirror mirror) {
      Mirror back = mirror.inverse();
      long[] byLabel = new long[segments.length];
      long stride = 1;
      for (int stored = labels.count() - 1; stored >= 0; stored--) {
        int label = labels.get(back.source(stored));
        byLabel[label] += stride;
        stride *= product.byLabel.get(label).size(segments[label]);
      }
      return byLabel;
    }

    Batch.Panel panel() {
      return new Batch.Panel(shape, strides, List.copyOf(pieces));
    }
  }
}
