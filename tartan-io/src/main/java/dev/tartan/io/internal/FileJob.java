package dev.tartan.io.internal;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Warnings;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.create.Factory;
import dev.tartan.io.TensorFileException;
import dev.tartan.layout.Distribution;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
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

  /** Reads one rank's shard, without communicating. */
  public interface ShardReader {
    Strided read(Part part) throws IOException;
  }

  private FileJob(TensorFactory into, Path path, Settings settings, boolean isWrite) {
    factory = Factory.of(into);
    comm = factory.world().comm();
    location = Location.of(path, settings.get(Option.FORMAT).orElse(null));
    this.settings = settings;
    this.isWrite = isWrite;
  }

  public static FileJob reading(TensorFactory into, Path path, Settings settings) {
    return new FileJob(into, path, settings, false);
  }

  public static FileJob writing(World world, Path path) {
    return new FileJob(world, path, Settings.NONE, true);
  }

  /** Collective. */
  public Tensor read() {
    try (Scope scope = world().scope()) {
      Tensor tensor = explained(() -> readableFormat().read(this));
      settings.given().keySet().stream()
          .filter(option -> !format().takes(option))
          .map(option -> option + " is ignored: it is not for reading this format")
          .sorted()
          .forEach(this::warn);
      return scope.keep(tensor);
    }
  }

  /** Lists a container's arrays; other files have none. Collective. */
  public List<Entry> entries() {
    return explained(() -> readableFormat().entries(this));
  }

  /** Collective. */
  public void write(Tensor tensor) {
    replace(
        out -> {
          format().write(this, tensor, out);
          out.commit();
        });
  }

  /** Refuses now a path that could not be written later. Collective. */
  public void check() {
    replace(_ -> {});
  }

  private void replace(Consumer<AtomicFile> writer) {
    explained(
        () -> {
          Format format = format();
          try (Scope _ = world().scope();
              AtomicFile out = new AtomicFile(this)) {
            writer.accept(out);
          }
          return format;
        });
  }

  private <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (BadFile | OutOfNativeMemoryException fault) {
      throw failure(Reasons.of(fault));
    }
  }

  private Format readableFormat() {
    long[] sizes = allGather(agree(location::size));
    if (Arrays.stream(sizes).anyMatch(size -> size != sizes[0])) {
      throw new BadFile("the ranks see files of different sizes under this name");
    }
    return format();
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

  public RankWorld world() {
    return factory.world();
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
    return Progress.start((isWrite ? "writing " : "reading ") + file().getFileName(), total);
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
    } catch (IOException | UncheckedIOException | BadFile | OutOfNativeMemoryException fault) {
      throw sharedFailure(lowestRankWhere(true), Reasons.of(fault));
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

  private int lowestRankWhere(boolean condition) {
    return (int) comm.allReduce(condition ? (long) rank() : (long) ranks(), Monoid.MIN);
  }

  private TensorFileException sharedFailure(int failed, String reason) {
    return failure(comm.broadcast(reason, failed));
  }

  private TensorFileException failure(String reason) {
    return new TensorFileException((isWrite ? "cannot write " : "") + location + ": " + reason);
  }

  /** Refuses, before writing, what the disk cannot take. Collective. */
  public void requireRoom(Path path, long[] shape, double bytesEach) {
    double needed = Arrays.stream(shape).asDoubleStream().reduce(bytesEach, (a, b) -> a * b);
    onRoot(() -> Output.requireRoom(path, shape, needed));
  }

  /** Makes a dense tensor whose shards the ranks read for themselves. Collective. */
  public Tensor dense(long[] shape, DType stored, ShardReader reader) {
    Distribution distribution = factory.distributionFor(shape);
    DType dtype = dtypeOr(stored);
    try (Progress progress = progress(Axes.size(distribution.localShape(rank())))) {
      Part part = new Part(distribution, rank(), dtype, progress);
      return new DenseTensor(world(), distribution, agree(() -> reader.read(part)));
    }
  }

  /** Joins the ranks' arrays along their first axis, without moving them. Collective. */
  public Tensor joined(Strided rows) {
    return world().split(0).fromLocal(rows);
  }

  /** Moves a dense tensor to where the caller wants it. Collective. */
  public Tensor placed(Tensor tensor) {
    return tensor.redistribute(factory.distributionFor(tensor.shape()));
  }

  /** Returns the distribution that the caller chose, if any. */
  Optional<Distribution> chosenDistribution(long[] shape) {
    return factory.chosen(shape);
  }
}
