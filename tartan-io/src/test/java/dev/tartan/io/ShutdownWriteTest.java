package dev.tartan.io;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.World;
import dev.tartan.array.internal.Progress;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A program's threads run on while its JVM shuts down, and may be writing or begin to. */
class ShutdownWriteTest {
  private static final String OLD = "the old content";

  enum Exit {
    DURING_THE_WRITE,
    BEFORE_THE_FIRST_WRITE,
    BETWEEN_WRITES
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aWriteThatAHookWaitsForIsSaved(Exit exit) throws IOException {
    assertEquals("(4,) int64 0 1 2 3", Reading.spelled(overwrite(exit, true), Reading.DEFAULTS));
  }

  @ParameterizedTest
  @EnumSource
  void aWriteThatTheExitCutsShortLeavesOnlyTheOldFile(Exit exit) throws IOException {
    assertEquals(OLD, Files.readString(overwrite(exit, false)));
  }

  private Path overwrite(Exit exit, boolean awaited) throws IOException {
    Path file = Files.writeString(folder.resolve("out.npy"), OLD);
    Subprocess job = Subprocess.java(List.of(), Job.class, file, exit, awaited);
    assertEquals("", job.run().succeeded().out());
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(file), files.toList());
    }
    return file;
  }

  /** Its hook holds the JVM until the write has ended if that is awaited, or else has begun. */
  static final class Job {
    private static final CompletableFuture<Void> EXITING = new CompletableFuture<>();
    private static final CompletableFuture<Void> MAY_HALT = new CompletableFuture<>();

    private Job() {}

    static void main(String[] args) {
      Path file = Path.of(args[0]);
      Exit exit = Exit.valueOf(args[1]);
      boolean awaited = Boolean.parseBoolean(args[2]);
      Runtime.getRuntime().addShutdownHook(new Thread(Job::holdTheJvm));
      if (exit == Exit.BETWEEN_WRITES) {
        Path earlier = file.resolveSibling("earlier.npy");
        write(earlier, Progress.NONE);
        earlier.toFile().deleteOnExit();
      }
      if (exit != Exit.DURING_THE_WRITE) {
        beginExit();
      }
      try {
        write(
            file,
            _ -> {
              beginExit();
              if (!awaited) {
                MAY_HALT.complete(null);
                pause(Duration.ofMinutes(1));
              }
            });
      } catch (RuntimeException e) {
        IO.println(e);
      } finally {
        MAY_HALT.complete(null);
      }
    }

    private static void write(Path file, Progress midway) {
      World.run(
          2,
          world ->
              ScopedValue.where(
                      Progress.LISTENER, (_, _) -> world.rank() == 1 ? midway : Progress.NONE)
                  .run(() -> TensorFiles.write(world.split(0).arange(4), file)));
    }

    private static void holdTheJvm() {
      EXITING.complete(null);
      MAY_HALT.join();
    }

    /** Returns once the other hooks have had time to end. */
    private static void beginExit() {
      if (!EXITING.isDone()) {
        Thread.ofPlatform().start(() -> System.exit(0));
        EXITING.join();
        pause(Duration.ofMillis(200));
      }
    }

    private static void pause(Duration time) {
      new CompletableFuture<>()
          .completeOnTimeout(time, time.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    }
  }
}
