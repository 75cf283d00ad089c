package dev.tartan.io.internal;

import com.google.gson.JsonObject;
import dev.tartan.array.DType;
import dev.tartan.internal.op.Lists;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Sectors;
import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Symmetry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The structure of a tiled tensor as JSON, in the stored format that docs/blocks.md describes. */
final class StructureText {
  private static final int VERSION = 1;

  private StructureText() {}

  static String write(Structure structure) {
    JsonObject text =
        Json.object(
            "version", VERSION,
            "shape", structure.shape(),
            "axes", structure.axes().stream().map(StructureText::toJson).toList(),
            "symmetries",
                structure.symmetry().generators().stream().map(StructureText::toJson).toList(),
            "tiles",
                IntStream.range(0, structure.count())
                    .mapToObj(tile -> Lists.of(structure.coordinates(tile)))
                    .toList());
    Sectors sectors = structure.sectors();
    if (sectors != null) {
      text.add("sectors", SectorsText.write(sectors));
    }
    return text.toString();
  }

  /** Refuses all that no tensor of this type could have given. */
  static Structure read(String text, DType dtype) {
    Json json = Json.parse(text);
    if (json.size("version") != VERSION) {
      throw new BadFile(
          "its tiled tensor is stored in version %d, and this release reads only version %d"
              .formatted(json.size("version"), VERSION));
    }
    List<Segments> axes = json.objects("axes").stream().map(StructureText::segments).toList();
    long[] extents = axes.stream().mapToLong(Segments::extent).toArray();
    Json.require(!axes.isEmpty() && Arrays.equals(extents, json.sizes("shape")), "shape");
    List<Mirror> mirrors =
        json.objects("symmetries").stream().map(each -> mirror(each, axes, dtype)).toList();
    Symmetry symmetry = Symmetry.generatedBy(axes.size(), mirrors);
    Sectors sectors = json.has("sectors") ? SectorsText.read(json.inner("sectors"), axes) : null;

    List<int[]> tiles = json.tuples("tiles", axes.size()).stream().map(Lists::ints).toList();
    for (int[] at : tiles) {
      for (int axis = 0; axis < at.length; axis++) {
        Json.require(at[axis] >= 0 && at[axis] < axes.get(axis).count(), "tiles");
      }
    }
    Structure structure = Structure.of(axes, symmetry, sectors, tiles);
    Json.require(
        IntStream.range(0, tiles.size()).allMatch(t -> structure.indexOf(tiles.get(t)) == t),
        "tiles");
    if (sectors != null && !structure.nonZeroTiles().stream().allMatch(sectors::allows)) {
      throw new BadFile("it is damaged: it has a tile that its sectors do not allow");
    }
    return structure;
  }

  private static JsonObject toJson(Segments axis) {
    List<Long> lengths = new ArrayList<>();
    List<Integer> segments = new ArrayList<>();
    for (long at = 0; at < axis.extent(); at = axis.runEnd(at)) {
      lengths.add(axis.runEnd(at) - at);
      segments.add(axis.segmentOf(at));
    }
    return Json.object("lengths", lengths, "segments", segments);
  }

  private static Segments segments(Json axis) {
    long[] lengths = axis.sizes("lengths");
    long[] segments = axis.sizes("segments");
    Json.require(lengths.length == segments.length, "segments");
    Segments.Builder builder = new Segments.Builder();
    long extent = 0;
    long count = 0;
    for (int run = 0; run < lengths.length; run++) {
      extent += lengths[run];
      Json.require(lengths[run] > 0 && extent > 0, "lengths");
      Json.require(segments[run] <= count, "segments");
      count = Math.max(count, segments[run] + 1);
      builder.add(lengths[run], segments[run]);
    }
    return builder.build();
  }

  private static JsonObject toJson(Mirror mirror) {
    return Json.object(
        "order", Lists.of(mirror.order()),
        "negates", mirror.negates(),
        "conjugates", mirror.conjugates());
  }

  private static Mirror mirror(Json json, List<Segments> axes, DType dtype) {
    int[] order = Lists.ints(json.integers("order"));
    Json.require(
        Arrays.equals(
                IntStream.of(order).sorted().toArray(), IntStream.range(0, axes.size()).toArray())
            && IntStream.of(order).mapToObj(axes::get).toList().equals(axes),
        "order");
    Mirror mirror = new Mirror(order, json.truth("negates"), json.truth("conjugates"));
    Json.require(!mirror.negates() || dtype != DType.BOOL, "negates");
    Json.require(!mirror.conjugates() || dtype.isComplex(), "conjugates");
    return mirror;
  }
}
