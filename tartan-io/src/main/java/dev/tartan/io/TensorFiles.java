package dev.tartan.io;

import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.FileCalls;
import dev.tartan.io.internal.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Reads and writes tensors, in the format that a file's extension names.
 *
 * <table>
 *   <caption>Formats</caption>
 *   <tr><th>Extension<th>Format<th>Reads as
 *   <tr><td>{@code .npy}<td>NumPy<td>dense
 *   <tr><td>{@code .npz}<td>NumPy's archive, or SciPy's sparse one<td>dense or sparse
 *   <tr><td>{@code .mtx .mm}<td>Matrix Market<td>sparse (coordinate) or dense (array)
 *   <tr><td>{@code .tns}<td>FROSTT<td>sparse
 *   <tr><td>{@code .csv .tsv .txt .dat}<td>a table<td>dense, or sparse as an edge list
 *   <tr><td>{@code .h5 .hdf5 .hdf .he5 .nc .nc4 .cdf}<td>HDF5, netCDF<td>dense
 *   <tr><td>{@code .zarr}<td>Zarr 2 and 3<td>dense
 *   <tr><td>{@code .safetensors}<td>safetensors<td>dense
 *   <tr><td>{@code .parquet .pq}<td>Parquet<td>dense
 *   <tr><td>{@code .mat}<td>MATLAB 5 to 7.3<td>dense or sparse
 * </table>
 *
 * <p>Text formats may end in {@code .gz}. A path such as {@code results.h5:run1/energy} names one
 * entry of a container, which every binary format but {@code .npy} is. Each rank reads and writes
 * its own part, so all ranks must see the same file under the path.
 *
 * <p>A {@link dev.tartan.Tiled} tensor keeps its structure in {@code .npz}, HDF5 and safetensors,
 * and is read back tiled. The other formats refuse it.
 */
public final class TensorFiles {
  private TensorFiles() {}

  /**
   * Reads a tensor into memory. Collective.
   *
   * @param into a world, which picks the distribution, or a factory such as {@code world.split(1)}
   * @throws TensorFileException if the file is missing, damaged, ambiguous, not numeric or too
   *     large
   */
  public static Tensor read(TensorFactory into, Path path) {
    return read(into, path, ReadOptions.defaults());
  }

  /** As {@link #read(TensorFactory, Path)}, with options for what the file leaves open. */
  public static Tensor read(TensorFactory into, Path path, ReadOptions options) {
    return FileCalls.read(into, path, options.settings());
  }

  /**
   * Maps a file as a tensor without reading it, so that it may be larger than memory. This takes a
   * {@code .npy} file, an entry of a safetensors file or a contiguous HDF5 dataset, of a type that
   * {@link dev.tartan.array.DType} has. Collective.
   *
   * <p>The mapping belongs to no scope, does not count against {@code tartan.memory}, and ends once
   * no view of it is reachable. The file must not be changed in place or cut meanwhile. Replacing
   * it, as {@link #write(Tensor, Path)} does, is safe, and leaves the tensor as it was.
   *
   * @param into a world, or a factory whose distribution is not cyclic
   * @throws TensorFileException if the file cannot be read, or its bytes cannot be used as they lie
   */
  public static Tensor map(TensorFactory into, Path path) {
    return FileCalls.map(into, path);
  }

  /**
   * Writes a tensor, replacing the whole file in one step: whatever fails, an old file stays whole.
   * A sparse tensor is written to a dense format with its fill in the unstored places. Collective.
   *
   * @throws TensorFileException if the format cannot hold the tensor, or the file cannot be written
   */
  public static void write(Tensor tensor, Path path) {
    write(tensor, path, WriteOptions.defaults());
  }

  /** As {@link #write(Tensor, Path)}, with options for a Zarr store. Collective. */
  public static void write(Tensor tensor, Path path, WriteOptions options) {
    FileCalls.write(tensor, path, options.settings());
  }

  /**
   * Reads every numeric entry of a container, by name. A path such as {@code a.h5:run1} reads that
   * group, and leaves {@code run1/} out of the names. Other entries give a warning. Collective.
   *
   * @return an unmodifiable map, in the order of the names
   * @throws TensorFileException as {@link #read(TensorFactory, Path)}, or if there is no such entry
   */
  public static Map<String, Tensor> readAll(TensorFactory into, Path path) {
    return readAll(into, path, ReadOptions.defaults());
  }

  /** As {@link #readAll(TensorFactory, Path)}, with options for every entry. Collective. */
  public static Map<String, Tensor> readAll(TensorFactory into, Path path, ReadOptions options) {
    return FileCalls.readAll(into, path, options.settings());
  }

  /**
   * Returns the names of a container's numeric entries, without reading their data. Other files
   * have none. Collective.
   */
  public static List<String> names(World world, Path path) {
    return FileCalls.list(world, path, Settings.NONE).entries().stream()
        .filter(Entry::isData)
        .map(Entry::name)
        .toList();
  }

  /**
   * Writes several tensors of one world as one checkpoint: whatever fails, a reader finds all the
   * old ones or all the new. A path such as {@code a.h5:step7} replaces just that group. Sparse
   * tensors are written with their fill in the unstored places. Collective.
   *
   * @throws TensorFileException as {@link #write(Tensor, Path)}, or if the format has no entries
   */
  public static void writeAll(Map<String, Tensor> tensors, Path path) {
    writeAll(tensors, path, WriteOptions.defaults());
  }

  /** As {@link #writeAll(Map, Path)}, with options for every tensor. Collective. */
  public static void writeAll(Map<String, Tensor> tensors, Path path, WriteOptions options) {
    FileCalls.writeAll(tensors, path, options.settings());
  }
}
