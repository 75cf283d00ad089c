package dev.tartan.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Something on disk that the compiler looked at, and whose change makes its output stale. */
record Input(Kind kind, String path) {
  enum Kind {
    /** A source file's bytes. */
    SOURCE,
    /** The names of a folder's sources, since a new one can hide an imported class. */
    SOURCE_NAMES,
    /** The sizes and times of a folder's class files. */
    CLASSES,
    /** The size and time of a jar. */
    JAR
  }

  /** What is there now. */
  byte[] read() throws IOException {
    if (kind == Kind.SOURCE) {
      return Files.readAllBytes(Path.of(path));
    }
    StringBuilder state = new StringBuilder();
    if (kind == Kind.JAR) {
      stamp(new File(path), state);
    } else {
      String[] names = Objects.requireNonNullElse(new File(path).list(), new String[0]);
      Arrays.sort(names);
      for (String name : names) {
        if (kind == Kind.SOURCE_NAMES && name.endsWith(".java")) {
          state.append(name).append('/');
        } else if (kind == Kind.CLASSES && name.endsWith(".class")) {
          stamp(new File(path, name), state.append(name));
        }
      }
    }
    return state.toString().getBytes(UTF_8);
  }

  private static void stamp(File file, StringBuilder state) throws IOException {
    if (file.isFile()) {
      BasicFileAttributes facts = Files.readAttributes(file.toPath(), BasicFileAttributes.class);
      state.append(' ').append(facts.size()).append(' ').append(facts.fileKey()).append(' ');
      state.append(facts.lastModifiedTime().to(TimeUnit.NANOSECONDS)).append('/');
    }
  }
}
