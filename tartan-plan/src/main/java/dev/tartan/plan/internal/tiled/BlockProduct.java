package dev.tartan.plan.internal.tiled;

import static java.util.Objects.requireNonNull;

import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Symmetry;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The product of two tiled terms, seen as one of block matrices. A <i>line</i> is a row of the left
 * one or a column of the right one: a combination of segments of that term's free labels. A
 * <i>link</i> is a combination for the summed labels. Both also fix the batch labels, which the two
 * terms and the result share, so an output tile sums over the links that its two lines have in
 * common.
 */
final class BlockProduct {
  final Side left;
  final Side right;
  final LabelGrid batch;
  final LabelGrid summed;
  final Labels output;
  final Structure result;
  final List<Segments> byLabel;
  private final LabelGrid linkGrid;
  private final long[] linkKeys;
  private final long[] linkSizes;
  private final int[] linkWeights;

  /** One of the two terms. */
  final class Side {
    final TiledTerm term;
    final LabelGrid free;
    private final LabelGrid lineGrid;
    private long[] lineKeys = {};
    private final List<BitSet> links = new ArrayList<>();

    private Side(TiledTerm term) {
      this.term = term;
      Labels own = Labels.NONE.union(term.labels()).filter(output::contains);
      this.free = LabelGrid.of(own.minus(batch.labels()), byLabel);
      this.lineGrid = LabelGrid.of(batch.labels().union(own), byLabel);
    }

    /**
     * Returns the segments, by label, of the tiles that are not zero and lie on any diagonal asked
     * for.
     */
    private List<int[]> tiles() {
      List<int[]> tiles = new ArrayList<>();
      for (int[] at : term.structure().nonZeroTiles()) {
        int[] segments = new int[byLabel.size()];
        for (int axis = 0; axis < at.length; axis++) {
          segments[term.labels().get(axis)] = at[axis];
        }
        if (Arrays.equals(term.coordinates(segments), at)) {
          tiles.add(segments);
        }
      }
      return tiles;
    }

    private void index(List<int[]> tiles) {
      Map<Long, BitSet> lines = new TreeMap<>();
      for (int[] segments : tiles) {
        int link = Arrays.binarySearch(linkKeys, linkGrid.key(segments));
        if (link >= 0) {
          lines.computeIfAbsent(lineGrid.key(segments), _ -> new BitSet()).set(link);
        }
      }
      lineKeys = lines.keySet().stream().mapToLong(key -> key).toArray();
      links.addAll(lines.values());
    }

    int lineOf(int[] segments) {
      return Arrays.binarySearch(lineKeys, lineGrid.key(segments));
    }

    BitSet links(int line) {
      return links.get(line);
    }

    int[] segments(int line) {
      int[] segments = new int[byLabel.size()];
      lineGrid.write(lineKeys[line], segments);
      return segments;
    }

    int[] segments(int line, int link) {
      int[] segments = segments(line);
      linkGrid.write(linkKeys[link], segments);
      return segments;
    }

    /** Returns how many rows or columns of numbers a line has. */
    long size(int line) {
      return free.size(segments(line));
    }

    Structure.Image tile(int[] segments) {
      return requireNonNull(term.structure().locate(term.coordinates(segments)));
    }
  }

  /**
   * A label that only one term has must be in the output, unless the right term is the number one.
   * The result is {@code known} to have some mirrors.
   */
  BlockProduct(TiledTerm a, TiledTerm b, Labels output, List<Segments> byLabel, Set<Mirror> known) {
    this.output = output;
    this.byLabel = byLabel;
    Labels ofLeft = Labels.NONE.union(a.labels());
    this.batch =
        LabelGrid.of(
            ofLeft.filter(label -> output.contains(label) && b.labels().contains(label)), byLabel);
    this.summed = LabelGrid.of(ofLeft.minus(output), byLabel);
    this.linkGrid = LabelGrid.of(batch.labels().union(summed.labels()), byLabel);
    this.left = new Side(a);
    this.right = new Side(b);
    ProductSymmetry symmetry =
        new ProductSymmetry(List.of(a, b), output, linkGrid.labels(), byLabel.size());
    List<int[]> tiles = left.tiles();
    // Of the links that give equal terms, the stored tile of this structure stands for all.
    Structure distinct =
        Structure.of(
            linkGrid.grid().axes(),
            symmetry.ofSum(),
            null,
            tiles.stream().map(each -> TiledTerm.pick(each, linkGrid.labels())).toList());
    this.linkKeys = new long[distinct.count()];
    this.linkSizes = new long[distinct.count()];
    this.linkWeights = new int[distinct.count()];
    int[] segments = new int[byLabel.size()];
    for (int link = 0; link < linkKeys.length; link++) {
      linkKeys[link] = distinct.grid().key(distinct.coordinates(link));
      linkGrid.write(linkKeys[link], segments);
      linkSizes[link] = summed.size(segments);
      linkWeights[link] = distinct.images(link).size();
    }
    left.index(tiles);
    right.index(b.isOne() ? tiles : right.tiles());
    this.result =
        Structure.of(
            output.stream().mapToObj(byLabel::get).toList(),
            Symmetry.inferred(
                output.count(),
                Stream.concat(symmetry.ofResult().stream(), known.stream()).toList()),
            ProductSectors.of(a, b, output, byLabel),
            nonZeroOutputs());
  }

  private List<int[]> nonZeroOutputs() {
    List<BitSet> columnsByLink = Stream.generate(BitSet::new).limit(linkKeys.length).toList();
    for (int column = 0; column < right.links.size(); column++) {
      for (int link : right.links(column).stream().toArray()) {
        columnsByLink.get(link).set(column);
      }
    }
    List<int[]> outputs = new ArrayList<>();
    for (int row = 0; row < left.links.size(); row++) {
      BitSet columns = new BitSet();
      left.links(row).stream().forEach(link -> columns.or(columnsByLink.get(link)));
      for (int column : columns.stream().toArray()) {
        outputs.add(TiledTerm.pick(segments(row, column), output));
      }
    }
    return outputs;
  }

  /** Returns the segments, by label, of the output tile where two lines meet. */
  int[] segments(int row, int column) {
    int[] segments = left.segments(row);
    right.lineGrid.write(right.lineKeys[column], segments);
    return segments;
  }

  /** Returns the segments, by label, of a stored tile of the result. */
  int[] segments(int tile) {
    int[] segments = new int[byLabel.size()];
    int[] at = result.coordinates(tile);
    for (int axis = 0; axis < at.length; axis++) {
      segments[output.get(axis)] = at[axis];
    }
    return segments;
  }

  /** Returns how many terms of each sum a link holds. */
  long linkSize(int link) {
    return linkSizes[link];
  }

  long linkSize(BitSet links) {
    return links.stream().mapToLong(this::linkSize).sum();
  }

  /** Returns for how many equal links one stands. */
  int linkWeight(int link) {
    return linkWeights[link];
  }

  /** Counts as opt_einsum does. */
  double flopsPerProduct() {
    return summed.labels().count() == 0 ? 1 : 2;
  }
}
