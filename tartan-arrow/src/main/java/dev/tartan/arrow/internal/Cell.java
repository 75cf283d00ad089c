package dev.tartan.arrow.internal;

import static org.apache.arrow.vector.types.pojo.ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA;
import static org.apache.arrow.vector.types.pojo.ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tartan.io.internal.BadFile;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The shape of a column's rows: that of its lists, or what the tensor extension type says.
 *
 * @param stored the row-major extents in memory
 * @param axes for each axis of a row, the stored axis that it is
 */
record Cell(List<Long> stored, List<Integer> axes) {
  private static final String TENSOR = "arrow.fixed_shape_tensor";

  static Cell of(Field field, List<Long> widths, String column) {
    if (!TENSOR.equals(field.getMetadata().get(EXTENSION_METADATA_KEY_NAME))) {
      return new Cell(widths, inOrder(widths.size()));
    }
    String text = field.getMetadata().getOrDefault(EXTENSION_METADATA_KEY_METADATA, "");
    try {
      JsonNode json = new ObjectMapper().readTree(text);
      List<Long> stored = counts(json.path("shape")).stream().map(Integer::longValue).toList();
      List<Integer> axes =
          json.hasNonNull("permutation") ? counts(json.get("permutation")) : inOrder(stored.size());
      if (widths.equals(List.of(stored.stream().reduce(1L, Math::multiplyExact)))
          && axes.stream().sorted().toList().equals(inOrder(stored.size()))) {
        return new Cell(stored, axes);
      }
    } catch (JsonProcessingException | IllegalArgumentException | ArithmeticException _) {
      // Reported below, with the text.
    }
    throw new Unconvertible(
        "%s has lists of %s numbers, which its tensor type %s does not describe"
            .formatted(column, widths, BadFile.quote(text)));
  }

  static Map<String, String> metadataFor(long[] shape) {
    // Sorted, so that all ranks serialize it alike.
    return new TreeMap<>(
        Map.of(
            EXTENSION_METADATA_KEY_NAME,
            TENSOR,
            EXTENSION_METADATA_KEY_METADATA,
            "{\"shape\":" + Arrays.toString(shape).replace(" ", "") + "}"));
  }

  private static List<Integer> counts(JsonNode list) {
    if (!list.isArray() || !list.valueStream().allMatch(n -> n.isInt() && n.intValue() >= 0)) {
      throw new IllegalArgumentException(list + " is no list of counts");
    }
    return list.valueStream().map(JsonNode::intValue).toList();
  }

  private static List<Integer> inOrder(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
