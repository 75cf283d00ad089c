package dev.tartan.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Member;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the table in docs/numpy.md true. */
class ArrayApiTableTest {
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `([\\w.]+)` \\| (.*) \\|$");
  private static final Pattern MEMBER = Pattern.compile("`([A-Z]\\w+)\\.(\\w+)`");

  private static List<MatchResult> rows() throws IOException {
    String page = Files.readString(Checkout.path("docs/numpy.md"));
    return ROW.matcher(page.substring(page.indexOf("## The array API standard")))
        .results()
        .toList();
  }

  @Test
  void listsEveryNameOfTheStandardOnce() throws IOException {
    try (InputStream names =
        requireNonNull(getClass().getResourceAsStream("/array-api-2024.12.txt"))) {
      assertEquals(
          List.of(new String(names.readAllBytes(), UTF_8).strip().split("\\s+")),
          rows().stream().map(row -> row.group(1)).sorted().toList());
    }
  }

  @Test
  void everyRowNamesAPublicMemberOrGivesAReason() throws IOException {
    for (MatchResult row : rows()) {
      assertTrue(row.group(2).matches("left out: .{20,}|`.*`.*"), row.group());
    }
    List<String> missing =
        rows().stream()
            .flatMap(row -> MEMBER.matcher(row.group(2)).results())
            .filter(member -> !exists(member.group(1), member.group(2)))
            .map(MatchResult::group)
            .toList();
    assertEquals(List.of(), missing);
  }

  private static boolean exists(String className, String member) {
    return Stream.of("dev.tartan.", "dev.tartan.array.", "java.lang.")
        .flatMap(prefix -> members(prefix + className))
        .anyMatch(found -> found.getName().equals(member));
  }

  private static Stream<Member> members(String className) {
    try {
      Class<?> type = Class.forName(className);
      return Stream.concat(Arrays.stream(type.getMethods()), Arrays.stream(type.getFields()));
    } catch (ClassNotFoundException _) {
      return Stream.empty();
    }
  }
}
