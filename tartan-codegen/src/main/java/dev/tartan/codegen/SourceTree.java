package dev.tartan.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The folder of generated sources. Unchanged files are left alone, so nothing recompiles. */
final class SourceTree {
  private static final Mustache.Compiler MUSTACHE =
      Mustache.compiler().escapeHTML(false).withLoader(SourceTree::open);

  private final Path root;
  private final Map<String, Template> templates = new HashMap<>();
  private final Set<Path> written = new HashSet<>();

  SourceTree(Path root) throws IOException {
    this.root = Files.createDirectories(root);
  }

  /**
   * Expands the resource {@code templates/<template>.mustache} over {@code model}, a map or a
   * record, into the class {@code dev.tartan.array.internal.<className>}.
   */
  void write(String className, String template, Object model) throws IOException {
    String source =
        "// Generated from %s.mustache. Edit that file.\n".formatted(template)
            + templates
                .computeIfAbsent(template, name -> MUSTACHE.compile(open(name)))
                .execute(model);
    Path file = root.resolve("dev/tartan/array/internal/" + className.replace('.', '/') + ".java");
    written.add(file);
    if (!Files.exists(file) || !Files.readString(file).equals(source)) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, source);
    }
  }

  void deleteStaleFiles() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!written.contains(file)) {
          Files.delete(file);
        }
      }
    }
  }

  private static Reader open(String template) {
    String resource = "/templates/" + template + ".mustache";
    return new InputStreamReader(
        Objects.requireNonNull(SourceTree.class.getResourceAsStream(resource), resource), UTF_8);
  }
}
