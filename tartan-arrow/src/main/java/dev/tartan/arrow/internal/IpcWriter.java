package dev.tartan.arrow.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.AtomicFile;
import dev.tartan.io.internal.Disk;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Output;
import dev.tartan.io.internal.Settings;
import dev.tartan.io.internal.Slabs;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;

/** Writes a tensor as an IPC file, whose bytes do not depend on the ranks. */
public final class IpcWriter {
  /** Well below 2^31, which is all that Arrow's Java vectors count to. */
  private static final long ELEMENTS_PER_BATCH = 1 << 27;

  private static final long ELEMENTS_PER_SLAB = 1 << 22;

  private final FileJob job;
  private final IpcLayout layout;
  private final Output out;

  /** The bytes of a bitmap to which several ranks may add bits, by their index. */
  private final Map<Long, Integer> edges = new HashMap<>();

  private IpcWriter(FileJob job, IpcLayout layout, Output out) {
    this.job = job;
    this.layout = layout;
    this.out = out;
  }

  /** Collective. */
  public static void write(Tensor tensor, Path path, String column) {
    write(tensor, path, column, ELEMENTS_PER_BATCH);
  }

  /** Collective. */
  public static void write(Tensor tensor, Path path, String column, long elementsPerBatch) {
    Field field = ColumnType.fieldFor(column, tensor.dtype(), tensor.shape());
    double bytesEach = Element.of(tensor.dtype()).bytesFor(Byte.SIZE) / (double) Byte.SIZE;
    FileJob job = FileJob.writing(tensor.world(), path, Settings.NONE);
    AtomicFile.replace(
        job,
        file -> {
          Disk.requireRoom(job, file.path(), tensor.shape(), bytesEach);
          IpcLayout layout = new IpcLayout(field, tensor.extent(0), elementsPerBatch);
          Output.fill(job, file.path(), out -> new IpcWriter(job, layout, out).fill(tensor));
        });
  }

  private void fill(Tensor tensor) {
    Slabs.of(
        tensor,
        ELEMENTS_PER_SLAB,
        (first, share) -> {
          if (share.dtype() == DType.BOOL) {
            putBits(first, share);
          } else {
            job.attempt(() -> put(first * share.dtype().byteSize(), share.segment()));
          }
        });
    job.onRoot(
        () -> {
          layout.metadata.forEach(out::write);
          edges.forEach(
              (at, bits) -> put(at, MemorySegment.ofArray(new byte[] {bits.byteValue()})));
        });
  }

  private void putBits(long first, Strided flags) {
    MemorySegment bits = job.agree(() -> Bits.pack(flags.segment(), first % 8).segment());
    long last = bits.byteSize() - 1;
    job.attempt(last > 1 ? () -> put(first / 8 + 1, bits.asSlice(1, last - 1)) : () -> {});
    for (long at : new long[] {0, last}) {
      long own =
          flags.size() == 0
              ? -1
              : (first / 8 + at) << 8 | Byte.toUnsignedInt(bits.get(JAVA_BYTE, at));
      for (long edge : job.allGather(own)) {
        if (edge >= 0) {
          edges.merge(edge >> 8, (int) edge & 0xff, (some, more) -> some | more);
        }
      }
    }
  }

  private void put(long index, MemorySegment bytes) {
    for (long done = 0; done < bytes.byteSize(); ) {
      long at = index + done;
      long length = Math.min(bytes.byteSize() - done, layout.batchBytes - at % layout.batchBytes);
      out.write(layout.positionOf(at), bytes.asSlice(done, length));
      done += length;
    }
  }
}
