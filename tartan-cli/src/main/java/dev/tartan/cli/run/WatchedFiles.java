package dev.tartan.cli.run;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.SourceVersion;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Notes what the compiler looks at, each thing before it does, and keeps its output in memory. */
final class WatchedFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
  private final Map<Input, byte[]> seen = new LinkedHashMap<>();
  private final Map<String, byte[]> classes = new HashMap<>();

  WatchedFiles(StandardJavaFileManager files) throws IOException {
    super(files);
    for (Path entry : files.getLocationAsPaths(StandardLocation.CLASS_PATH)) {
      note(Input.Kind.JAR, entry);
    }
  }

  List<Unit.Seen> seen() {
    return seen.entrySet().stream().map(it -> new Unit.Seen(it.getKey(), it.getValue())).toList();
  }

  Map<String, byte[]> classes() {
    return classes;
  }

  /** Returns the input's state when it was first looked at. */
  byte[] note(Input.Kind kind, Path path) throws IOException {
    Input input = new Input(kind, path.toAbsolutePath().toString());
    byte[] state = seen.get(input);
    if (state == null) {
      state = input.read();
      seen.put(input, state);
    }
    return state;
  }

  /** A source that gives the compiler the very bytes that were noted. */
  final class Source extends SimpleJavaFileObject {
    private final Path file;

    Source(Path file) {
      super(file.toUri(), Kind.SOURCE);
      this.file = file;
    }

    @Override
    public String getName() {
      return file.toString();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
      return new String(note(Input.Kind.SOURCE, file), Charset.defaultCharset());
    }

    /** As under the JDK's launcher, a public class need not have its file's name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return SourceVersion.isIdentifier(simpleName)
          ? kind == Kind.SOURCE
          : super.isNameCompatible(simpleName, kind);
    }
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    boolean sources = location == StandardLocation.SOURCE_PATH;
    if (sources || location == StandardLocation.CLASS_PATH) {
      for (Path entry : fileManager.getLocationAsPaths(location)) {
        if (!Files.isRegularFile(entry)) {
          Path folder = entry.resolve(packageName.replace('.', '/'));
          note(sources ? Input.Kind.SOURCE_NAMES : Input.Kind.CLASSES, folder);
        }
      }
    }
    List<JavaFileObject> found = new ArrayList<>();
    for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
      found.add(sources ? new Source(fileManager.asPath(file)) : file);
    }
    return found;
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    return super.inferBinaryName(
        location,
        file instanceof Source source
            ? fileManager.getJavaFileObjects(source.file).iterator().next()
            : file);
  }

  @Override
  public JavaFileObject getJavaFileForOutput(
      Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
    return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
      @Override
      public OutputStream openOutputStream() {
        return new ByteArrayOutputStream() {
          @Override
          public void close() {
            classes.put(className, toByteArray());
          }
        };
      }
    };
  }
}
