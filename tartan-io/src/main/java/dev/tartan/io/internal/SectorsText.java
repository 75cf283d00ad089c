package dev.tartan.io.internal;

import com.google.gson.JsonObject;
import dev.tartan.layout.internal.tiles.Sectors;
import dev.tartan.layout.internal.tiles.Sectors.Leg;
import dev.tartan.layout.internal.tiles.Sectors.Part;
import dev.tartan.layout.internal.tiles.Segments;
import java.util.List;
import java.util.stream.IntStream;

/** The sectors in a {@link StructureText}. */
final class SectorsText {
  private SectorsText() {}

  static JsonObject write(Sectors sectors) {
    return Json.object(
        "moduli", sectors.moduli(),
        "charge", sectors.total(),
        "axes", sectors.legs().stream().map(SectorsText::toJson).toList());
  }

  static Sectors read(Json json, List<Segments> axes) {
    List<Integer> moduli = json.integers("moduli");
    Json.require(moduli.stream().allMatch(modulus -> modulus >= 0), "moduli");
    Sectors law = new Sectors(moduli, List.of(), json.integers("charge"));
    Json.require(law.total().size() == moduli.size() && isReduced(law, law.total()), "charge");
    List<Json> legs = json.objects("axes");
    Json.require(legs.size() == axes.size(), "sectors");
    return law.withLegs(
        IntStream.range(0, legs.size()).mapToObj(a -> leg(legs.get(a), law, axes.get(a))).toList());
  }

  private static JsonObject toJson(Leg leg) {
    List<JsonObject> parts =
        leg.parts().stream()
            .map(part -> Json.object("sign", part.sign(), "labels", part.labels()))
            .toList();
    return Json.object("direction", leg.direction(), "labels", leg.labels(), "parts", parts);
  }

  private static Leg leg(Json json, Sectors law, Segments axis) {
    List<List<Integer>> labels = labels(json, law);
    Json.require(labels.size() == axis.count(), "labels");
    List<Part> parts =
        json.objects("parts").stream()
            .map(part -> new Part(sign(part, "sign"), labels(part, law)))
            .toList();
    if (!parts.isEmpty()) {
      double extent =
          parts.stream().mapToDouble(part -> part.labels().size()).reduce(1, (a, b) -> a * b);
      Json.require(extent == axis.extent(), "parts");
      for (long at = 0; at < axis.extent(); at = axis.runEnd(at)) {
        Json.require(law.labelOf(parts, at).equals(labels.get(axis.segmentOf(at))), "parts");
      }
    }
    return new Leg(sign(json, "direction"), labels, parts);
  }

  private static List<List<Integer>> labels(Json json, Sectors law) {
    List<List<Integer>> labels = json.tuples("labels", law.moduli().size());
    Json.require(labels.stream().allMatch(label -> isReduced(law, label)), "labels");
    return labels;
  }

  private static boolean isReduced(Sectors law, List<Integer> label) {
    return law.add(law.zero(), 1, label).equals(label);
  }

  private static int sign(Json json, String key) {
    Json.require(json.text(key).matches("-?1"), key);
    return Integer.parseInt(json.text(key));
  }
}
