package dev.tartan.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.text.ValueText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;

/** Reads files on embedded ranks, and checks that all of them come to the same end. */
final class Reading {
  static final ReadOptions DEFAULTS = ReadOptions.defaults();

  private Reading() {}

  /** Returns what every rank computes. */
  static <T> T onRanks(int ranks, Function<World, T> work) {
    List<T> results = Collections.synchronizedList(new ArrayList<>());
    World.run(ranks, world -> results.add(work.apply(world)));
    results.forEach(result -> assertEquals(results.getFirst(), result));
    return results.getFirst();
  }

  /** Returns a view of the tensor, or the message of the refusal, the same on 1 and 3 ranks. */
  static String outcome(Path file, ReadOptions options, Function<Tensor, String> view) {
    Function<World, String> read =
        world -> {
          try {
            return view.apply(TensorFiles.read(world, file, options));
          } catch (TensorFileException refusal) {
            return String.valueOf(refusal.getMessage());
          }
        };
    String alone = onRanks(1, read);
    assertEquals(alone, onRanks(3, read));
    return alone;
  }

  /** Spells a small tensor, as in {@code (1, 2) float64 sparse 1.5 0}. */
  static String spelled(Path file, ReadOptions options) {
    return outcome(file, options, Reading::spell);
  }

  static void assertRefused(Path file, ReadOptions options, String... fragments) {
    String message = outcome(file, options, tensor -> "read " + Axes.format(tensor.shape()));
    assertTrue(message.startsWith(file.toString()), message);
    for (String fragment : fragments) {
      assertTrue(message.contains(fragment), message);
    }
  }

  /** Returns the warnings that reading a file logs. */
  static String warnings(Path file, ReadOptions options) {
    ByteArrayOutputStream logged = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(logged, new SimpleFormatter());
    Logger logger = Logger.getLogger("dev.tartan");
    logger.addHandler(handler);
    try {
      TensorFiles.read(World.local(), file, options);
    } finally {
      logger.removeHandler(handler);
      handler.close();
    }
    return logged.toString(UTF_8);
  }

  /** Writes text in which {@code |} ends a line. */
  static Path save(Path file, String text) {
    try {
      return Files.writeString(file, text.replace('|', '\n'));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String spell(Tensor tensor) {
    Strided whole = Strided.of(tensor.toDense().replicate().local()).contiguous();
    ValueText values = new ValueText(whole);
    StringBuilder text = new StringBuilder(Axes.format(tensor.shape()));
    text.append(' ').append(tensor.dtype().numpyName()).append(tensor.isSparse() ? " sparse" : "");
    for (long i = 0; i < whole.size(); i++) {
      values.appendWord(text.append(' '), i);
    }
    return text.toString().replaceAll("\\.0(?!\\d)", "");
  }
}
