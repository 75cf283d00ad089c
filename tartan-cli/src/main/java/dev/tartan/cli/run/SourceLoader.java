package dev.tartan.cli.run;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Loads a program's classes from its sources, each file when first needed, and its resources from
 * beside them. Sources come before the class path, and class files among them are passed over.
 */
final class SourceLoader extends URLClassLoader {
  private static final String CLASS = ".class";

  private final Path root;
  private final CodeSource origin;
  private final Function<Path, Unit> compiler;
  private final Map<String, byte[]> classes;

  SourceLoader(Path program, Unit first, Function<Path, Unit> compiler)
      throws MalformedURLException {
    super(new URL[] {new File(first.root()).toURI().toURL()}, getSystemClassLoader());
    this.root = Path.of(first.root());
    this.origin = new CodeSource(program.toUri().toURL(), (CodeSigner[]) null);
    this.compiler = compiler;
    this.classes = new ConcurrentHashMap<>(first.classes());
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    Path source = classes.containsKey(name) ? null : sourceOf(name);
    if (source != null) {
      classes.putAll(compiler.apply(source).classes());
    }
    byte[] bytes = classes.get(name);
    return bytes == null
        ? getParent().loadClass(name)
        : defineClass(name, bytes, 0, bytes.length, origin);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    throw new ClassNotFoundException(name);
  }

  /** The file named for the class, or else for the nearest class around it. */
  private @Nullable Path sourceOf(String name) {
    for (int end = name.length(); end > 0; end = name.lastIndexOf('$', end - 1)) {
      File file = new File(root.toFile(), name.substring(0, end).replace('.', '/') + ".java");
      if (file.isFile()) {
        return file.toPath();
      }
    }
    return null;
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : getParent().getResource(name);
  }

  @Override
  public @Nullable URL findResource(String name) {
    byte[] bytes =
        name.endsWith(CLASS)
            ? classes.get(name.substring(0, name.length() - CLASS.length()).replace('/', '.'))
            : null;
    try {
      return bytes == null
          ? super.findResource(name)
          : URL.of(new URI("compiled", name, null), serving(bytes));
    } catch (IOException | URISyntaxException e) {
      return null;
    }
  }

  private static URLStreamHandler serving(byte[] bytes) {
    return new URLStreamHandler() {
      @Override
      protected URLConnection openConnection(URL url) {
        return new URLConnection(url) {
          @Override
          public void connect() {}

          @Override
          public InputStream getInputStream() {
            return new ByteArrayInputStream(bytes);
          }
        };
      }
    };
  }
}
