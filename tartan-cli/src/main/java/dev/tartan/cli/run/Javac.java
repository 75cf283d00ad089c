package dev.tartan.cli.run;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import dev.tartan.cli.VectorModule;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles one source file with the options of the JDK's launcher. */
final class Javac {
  private static final List<String> OPTIONS =
      List.of(
          "--add-modules=" + VectorModule.NAME,
          "-proc:none",
          "-implicit:none",
          "-Xprefer:source",
          "-Xdiags:verbose",
          "-Xlint:deprecation,unchecked,-options,-incubating",
          "-XDsourceLauncher",
          "-XDstringConcat=inline"); // saves milliseconds for each concatenation at every start

  private Javac() {}

  /**
   * Compiles {@code file}, and finds the sources that it names under {@code root}. Without a root,
   * the file's package gives it.
   */
  static Unit compile(Path file, @Nullable Path root) {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
      WatchedFiles watched = new WatchedFiles(files);
      List<JavaFileObject> source = List.of(watched.new Source(file));
      var parser = (JavacTask) compiler.getTask(null, null, _ -> {}, OPTIONS, null, source);
      CompilationUnitTree tree = parser.parse().iterator().next();
      String prefix = tree.getPackage() == null ? "" : tree.getPackageName() + ".";
      Path top = root != null ? root : rootOf(file, prefix);
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(top));
      if (Files.exists(top.resolve("module-info.java"))) {
        throw new JdkLauncher.Needed();
      }
      watched.note(Input.Kind.SOURCE_NAMES, top);
      StringWriter messages = new StringWriter();
      if (!compiler.getTask(messages, watched, null, OPTIONS, null, source).call()) {
        throw new Refusal(messages + "error: compilation failed");
      }
      List<String> types = types(tree, prefix);
      if (types.isEmpty() && root == null) {
        throw new JdkLauncher.Needed();
      }
      return new Unit(
          top.toString(), types, messages.toString(), watched.classes(), watched.seen());
    } catch (IOException e) {
      throw new UncheckedIOException(file + ": cannot be read (" + e + ")", e);
    }
  }

  private static Path rootOf(Path file, String prefix) {
    Path whole = file.toAbsolutePath().normalize();
    Path ending = Path.of(prefix.replace('.', '/') + file.getFileName());
    if (!whole.endsWith(ending)) {
      throw new JdkLauncher.Needed();
    }
    return whole.resolve("../".repeat(ending.getNameCount())).normalize();
  }

  private static List<String> types(CompilationUnitTree tree, String prefix) {
    List<String> types = new ArrayList<>();
    for (var declaration : tree.getTypeDecls()) {
      if (declaration instanceof ClassTree type) {
        types.add(prefix + type.getSimpleName());
      }
    }
    return types;
  }
}
