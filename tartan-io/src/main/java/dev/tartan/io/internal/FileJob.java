package dev.tartan.io.internal;

import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Warnings;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.FactoryHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.Factory;
import dev.tartan.io.TensorFileException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * One read or write, as one rank sees it. It turns whatever any rank finds wrong into the same
 * {@link TensorFileException} on all: a {@link BadFile} may be thrown inside {@link #agree}, or
 * outside it if all ranks throw it together.
 */
public final class FileJob {
  private final Factory factory;
  private final Communicator comm;
  private final Location location;
  private final Settings settings;
  private final boolean isWrite;

  /** Work of one rank, which does not communicate. */
  public interface Call<T> {
    T call() throws IOException;
  }

  /** As {@link Call}, without a result. */
  public interface Action {
    void run() throws IOException;
  }

  private FileJob(Factory factory, Location location, Settings settings, boolean isWrite) {
    this.factory = factory;
    comm = factory.world().comm();
    this.location = location;
    this.settings = settings;
    this.isWrite = isWrite;
  }

  public static FileJob reading(TensorFactory into, Path path, Settings settings) {
    Location location = Location.of(path, settings.get(Option.FORMAT).orElse(null));
    return new FileJob(FactoryHandle.factory(into), location, settings, false);
  }

  public static FileJob writing(World world, Path path, Settings settings) {
    return new FileJob(FactoryHandle.factory(world), Location.of(path, null), settings, true);
  }

  /** Returns the same job for one entry of the file. */
  FileJob at(String entry) {
    return new FileJob(factory, new Location(file(), entry), settings, isWrite);
  }

  /** Names the file in a refusal that all ranks throw together. */
  public <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (BadFile | OutOfNativeMemoryException fault) {
      throw failure(Reasons.of(fault));
    }
  }

  /** Returns the factory that says how the caller wants the result distributed. */
  Factory factory() {
    return factory;
  }

  String verb() {
    return isWrite ? "writing" : "reading";
  }

  public Format format() {
    return location.requireFormat(settings.get(Option.FORMAT), isWrite);
  }

  public Location location() {
    return location;
  }

  public Path file() {
    return location.file();
  }

  public Settings settings() {
    return settings;
  }

  public World world() {
    return WorldHandle.of(factory.world());
  }

  public int rank() {
    return comm.rank();
  }

  public int ranks() {
    return comm.size();
  }

  public boolean isLastRank() {
    return rank() == ranks() - 1;
  }

  /** Returns the type that the caller chose, or else {@code natural}. */
  public DType dtypeOr(DType natural) {
    return settings.get(Option.DTYPE).orElse(natural);
  }

  public Progress progress(long total) {
    return Progress.start(verb() + " " + file().getFileName(), total);
  }

  public void warn(String message) {
    if (rank() == 0) {
      Warnings.once(location + ": " + message);
    }
  }

  /**
   * Runs {@code call}; if it fails anywhere, all throw the lowest such rank's reason. Collective.
   */
  public <T> T agree(Call<T> call) {
    T result;
    try {
      result = call.call();
    } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError fault) {
      // In reading, a damaged file can make a decoder fail in any way.
      if (fault instanceof RuntimeException other && isWrite && !Reasons.concernsFile(other)) {
        throw other;
      }
      String reason = Reasons.of(fault);
      throw sharedFailure(lowestRankWhere(true), reason);
    }
    int failed = lowestRankWhere(false);
    if (failed < ranks()) {
      throw sharedFailure(failed, "");
    }
    return result;
  }

  /** As {@link #agree}. Collective. */
  public void attempt(Action action) {
    agree(
        () -> {
          action.run();
          return true;
        });
  }

  /** As {@link #attempt}, where only rank 0 acts. Collective. */
  public void onRoot(Action action) {
    attempt(rank() == 0 ? action : () -> {});
  }

  /** Returns on all ranks what rank 0 finds. Collective. */
  public long fromRoot(Call<Long> call) {
    return allGather(agree(rank() == 0 ? call : () -> 0L))[0];
  }

  /** Collective. */
  public long[] allGather(long value) {
    return comm.allGather(value);
  }

  /** Whether the condition holds on any rank. Collective. */
  public boolean anywhere(boolean condition) {
    return lowestRankWhere(condition) < ranks();
  }

  /** Whether the ranks have different values. Collective. */
  boolean differs(long value) {
    return Arrays.stream(allGather(value)).anyMatch(other -> other != value);
  }

  private int lowestRankWhere(boolean condition) {
    return (int) comm.allReduce(condition ? (long) rank() : (long) ranks(), Monoid.MIN);
  }

  private TensorFileException sharedFailure(int failed, String reason) {
    return failure(comm.broadcast(reason, failed));
  }

  private TensorFileException failure(String reason) {
    return new TensorFileException((isWrite ? "cannot write " : "") + location + ": " + reason);
  }
}
