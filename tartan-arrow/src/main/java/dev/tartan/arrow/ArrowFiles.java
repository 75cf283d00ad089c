package dev.tartan.arrow;

import static java.util.Objects.requireNonNull;

import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.array.DType;
import dev.tartan.arrow.internal.IpcReader;
import dev.tartan.arrow.internal.IpcWriter;
import dev.tartan.io.TensorFileException;
import java.nio.file.Path;
import java.util.List;

/** Reads and writes Arrow IPC files, which are also called Feather files. */
public final class ArrowFiles {
  private ArrowFiles() {}

  /**
   * Reads the named columns of a file or a saved stream, or all if none is named. One column keeps
   * its shape. Several, of plain numbers, become the columns of a matrix of their promoted type.
   * Each rank reads only its rows. Collective.
   *
   * @throws TensorFileException on all ranks, if the file is damaged, a column holds no numbers, or
   *     the result's type has no NaN to stand for a null
   */
  public static Tensor read(TensorFactory into, Path path, String... columns) {
    return IpcReader.read(into, path, null, List.of(columns));
  }

  /** As {@link #read(TensorFactory, Path, String...)}, cast to a type. Collective. */
  public static Tensor read(TensorFactory into, Path path, DType dtype, String... columns) {
    return IpcReader.read(into, path, requireNonNull(dtype, "dtype"), List.of(columns));
  }

  /**
   * Writes a tensor as an uncompressed file of one column. The ranks write their parts together,
   * and an old file stays whole if that fails. Collective.
   *
   * @throws IllegalArgumentException if the tensor is complex or has no axis
   * @throws TensorFileException on all ranks, if the file cannot be written
   */
  public static void write(Tensor tensor, Path path, String column) {
    IpcWriter.write(tensor, path, requireNonNull(column, "column"));
  }
}
