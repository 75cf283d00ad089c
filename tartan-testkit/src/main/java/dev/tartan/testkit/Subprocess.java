package dev.tartan.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command that a test runs to its end. One that hangs is killed, with its children. */
public final class Subprocess {
  private static final Duration LIMIT = Duration.ofMinutes(4);

  /** What the command did. */
  public record Result(int status, String out, String err) {
    /** Fails the test, showing all output, unless the status is 0. */
    public Result succeeded() {
      assertEquals(0, status, () -> out + err);
      return this;
    }
  }

  /** The launcher's first start builds, and says so on standard error, where tests look. */
  private static final class Built {
    static final Path LAUNCHER = Checkout.path("tartan");

    static {
      of(LAUNCHER, "--help").run().succeeded();
    }
  }

  private final ProcessBuilder builder = new ProcessBuilder();

  private Subprocess(Stream<?> words) {
    builder.command(words.map(String::valueOf).toList());
  }

  /** Makes a command from words, which may be paths or numbers. */
  public static Subprocess of(Object... words) {
    return new Subprocess(Arrays.stream(words));
  }

  /** Makes a command that runs the checkout's launcher. */
  public static Subprocess tartan(Object... arguments) {
    return new Subprocess(Stream.concat(Stream.of(Built.LAUNCHER), Arrays.stream(arguments)));
  }

  /** Makes a command that runs a test class's main method in a JVM with the Vector API. */
  public static Subprocess java(List<String> flags, Class<?> main, Object... arguments) {
    Stream<String> all =
        Stream.concat(Stream.of("--add-modules=jdk.incubator.vector"), flags.stream());
    return bareJava(all.toList(), main, arguments);
  }

  /** As {@link #java}, without the Vector API. */
  public static Subprocess bareJava(List<String> flags, Class<?> main, Object... arguments) {
    Stream<String> jvm =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"));
    return new Subprocess(
        Stream.of(jvm, flags.stream(), Stream.of(main.getName()), Arrays.stream(arguments))
            .flatMap(words -> words));
  }

  /** Puts a launcher's words before the command. */
  public Subprocess under(List<String> launcher) {
    builder.command(Stream.concat(launcher.stream(), builder.command().stream()).toList());
    return this;
  }

  public Subprocess environment(Map<String, String> variables) {
    builder.environment().putAll(variables);
    return this;
  }

  public Subprocess in(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  public Result run() {
    try {
      Path out = Files.createTempFile("tartan", ".out");
      Path err = Files.createTempFile("tartan", ".err");
      try {
        return run(out, err);
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private Result run(Path out, Path err) throws IOException, InterruptedException {
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(LIMIT)) {
        fail(builder.command() + " hung:\n" + Files.readString(out) + Files.readString(err));
      }
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
