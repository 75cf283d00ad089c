package dev.tartan.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tartan.World;
import dev.tartan.array.internal.Progress;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Draws rank 0's progress on standard error, for work that lasts, if that is a terminal. */
final class ProgressBars implements Progress {
  private static final Duration PATIENCE = Duration.ofMillis(500);
  private static final int REFRESH_MILLIS = 100;
  private static final int WIDTH = 79;
  private static final int LONGEST_LABEL = 30;
  private static final int STEPS = 100;
  private static final int STANDARD_ERROR = 2;

  private final String label;
  private final long total;
  private final AtomicLong done = new AtomicLong();
  private final Thread painter;
  private boolean closed;
  private boolean drawn;

  private ProgressBars(String label, long total) {
    this.label = label.length() > LONGEST_LABEL ? label.substring(0, LONGEST_LABEL) : label;
    this.total = total;
    painter = Thread.ofPlatform().daemon().name("tartan-progress").unstarted(this::paint);
  }

  /** Returns a body whose reads, writes and contractions show their progress. */
  static World.Body around(World.Body body) {
    return world -> {
      if (world.rank() > 0) {
        body.run(world);
        return;
      }
      ScopedValue.where(Progress.LISTENER, ProgressBars::start)
          .call(
              () -> {
                body.run(world);
                return world;
              });
    };
  }

  private static Progress start(String label, long total) {
    ProgressBars progress = new ProgressBars(label, total);
    progress.painter.start();
    return progress;
  }

  @Override
  public void advance(long amount) {
    done.addAndGet(amount);
  }

  @Override
  public synchronized void close() {
    closed = true;
    painter.interrupt();
    if (drawn) {
      System.err.print("\r" + " ".repeat(WIDTH) + "\r");
    }
  }

  private void paint() {
    try {
      Thread.sleep(PATIENCE);
      if (isTerminal()) {
        follow();
      }
    } catch (InterruptedException _) {
      // The work has ended.
    }
  }

  private void follow() throws InterruptedException {
    // Only gzipped text has no known total, and that counts bytes.
    boolean known = total > 0;
    try (ProgressBar bar =
        new ProgressBarBuilder()
            .setTaskName(label)
            .setInitialMax(known ? STEPS : -1)
            .setUnit(known ? "" : " MiB", known ? 1 : 1 << 20)
            .startsFrom(0, PATIENCE)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(REFRESH_MILLIS)
            .continuousUpdate()
            .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
            .build()) {
      while (true) {
        double share = Math.min(1, (double) done.get() / (double) total);
        bar.stepTo(known ? (long) (share * STEPS) : done.get());
        Thread.sleep(REFRESH_MILLIS);
      }
    }
  }

  private synchronized void draw(String line) {
    if (!closed) {
      drawn = true;
      System.err.print("\r" + line);
    }
  }

  /** {@code System.console()} knows only of standard input and output. */
  @SuppressWarnings("restricted")
  private static boolean isTerminal() {
    Linker linker = Linker.nativeLinker();
    MethodHandle isatty =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("isatty"),
            FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    try {
      return (int) isatty.invokeExact(STANDARD_ERROR) == 1;
    } catch (Throwable e) {
      throw new IllegalStateException("isatty failed", e);
    }
  }
}
