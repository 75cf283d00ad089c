package dev.tartan.laws;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Descriptions by operation and case, as text. Operations that behave alike share a block, and
 * cases that end alike share a line:
 *
 * <pre>
 * Elementwise.cos, Elementwise.sin
 *   int16 float32 = float32
 * </pre>
 */
final class RecordFile {
  private static final String INDENT = "  ";
  private static final String GIVES = " = ";

  private RecordFile() {}

  static Map<String, Map<String, String>> read(Path file) throws IOException {
    Map<String, Map<String, String>> operations = new TreeMap<>();
    Map<String, String> block = new LinkedHashMap<>();
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith(INDENT)) {
        String[] sides = line.strip().split(GIVES, 2);
        for (String name : sides[0].split(" ", -1)) {
          block.put(name, sides[1]);
        }
      } else {
        block = new LinkedHashMap<>();
        for (String name : line.split(", ", -1)) {
          operations.put(name, block);
        }
      }
    }
    return operations;
  }

  static void write(Path file, Map<String, Map<String, String>> operations) throws IOException {
    List<String> lines = new ArrayList<>();
    keysByValue(operations)
        .forEach(
            (block, names) -> {
              lines.add(String.join(", ", names));
              keysByValue(block)
                  .forEach(
                      (text, cases) -> lines.add(INDENT + String.join(" ", cases) + GIVES + text));
            });
    Files.write(file, lines);
  }

  private static <V> Map<V, List<String>> keysByValue(Map<String, V> map) {
    Map<V, List<String>> keys = new LinkedHashMap<>();
    new TreeMap<>(map)
        .forEach((key, value) -> keys.computeIfAbsent(value, _ -> new ArrayList<>()).add(key));
    return keys;
  }
}
