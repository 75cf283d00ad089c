package dev.tartan.io.internal.binary;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.AtomicFile;
import dev.tartan.io.internal.Entries;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Output;
import dev.tartan.io.internal.Slabs;
import dev.tartan.io.internal.SparseTensors;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the members of the archive that {@code scipy.sparse.load_npz} reads as a COO array. */
final class ScipyWriter {
  private static final long ELEMENTS_AT_ONCE = 1 << 20;

  private final FileJob job;
  private final AtomicFile archive;
  private final Map<String, Path> members = new LinkedHashMap<>();
  private final long before;
  private final long total;

  private ScipyWriter(FileJob job, AtomicFile archive, long[] counts) {
    this.job = job;
    this.archive = archive;
    before = Arrays.stream(counts, 0, job.rank()).sum();
    total = Arrays.stream(counts).sum();
  }

  /** Returns the file that holds each member. Collective. */
  static Map<String, Path> write(FileJob job, Tensor tensor, AtomicFile archive) {
    Entries entries = SparseTensors.entriesToWrite(tensor);
    ScipyWriter writer = new ScipyWriter(job, archive, job.allGather(entries.count()));
    List<Strided> coordinates = entries.coordinates();
    if (tensor.ndim() == 2) {
      writer.shared("row", DType.INT64, coordinates.subList(0, 1), writer.total);
      writer.shared("col", DType.INT64, coordinates.subList(1, 2), writer.total);
    } else {
      writer.shared("coords", DType.INT64, coordinates, tensor.ndim(), writer.total);
    }
    writer.shared("data", tensor.dtype(), List.of(entries.values()), writer.total);
    writer.small("format", "|S3", new long[0], MemorySegment.ofArray("coo".getBytes(US_ASCII)));
    writer.small("shape", JavaArrays.copyOf(tensor.shape(), tensor.ndim()));
    writer.small("_is_array", Strided.scalar(DType.BOOL, 1L));
    writer.small(ScipyReader.FILL, SparseTensors.fill(tensor).toArray());
    return writer.members;
  }

  /** Writes a member in whose every row each rank has its entries. */
  private void shared(String name, DType dtype, List<Strided> rows, long... shape) {
    byte[] header = NpyHeader.encode(ElementType.of(dtype).descr(), shape);
    Output.fill(
        job,
        add(name),
        out -> {
          job.onRoot(() -> out.write(0, header));
          job.attempt(
              () -> {
                for (int row = 0; row < rows.size(); row++) {
                  long first = row * total + before;
                  Slabs.of(
                      rows.get(row),
                      ELEMENTS_AT_ONCE,
                      (done, slab) ->
                          out.write(
                              header.length + (first + done) * dtype.byteSize(),
                              slab.as(dtype).segment()));
                }
              });
        });
  }

  private void small(String name, Strided array) {
    small(name, ElementType.of(array.dtype()).descr(), array.shape(), array.segment());
  }

  private void small(String name, String descr, long[] shape, MemorySegment data) {
    byte[] header = NpyHeader.encode(descr, shape);
    Output.fill(
        job,
        add(name),
        out ->
            job.onRoot(
                () -> {
                  out.write(0, header);
                  out.write(header.length, data);
                }));
  }

  private Path add(String name) {
    Path file = archive.scratch();
    members.put(name, file);
    return file;
  }
}
