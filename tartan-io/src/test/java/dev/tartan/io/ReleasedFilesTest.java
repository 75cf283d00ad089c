package dev.tartan.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Elementwise;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.testkit.Checkout;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Files that the release wrote must open for ever. The archive of them is never written again. */
class ReleasedFilesTest {
  static final List<String> ENDINGS =
      List.of(
          "npy npz named.npz:run h5 named.h5:run/a nc mtx mtx.gz tns tns.gz csv csv.gz tsv txt"
              .split(" ", -1));

  private static final int SIZE = 24;

  private enum Storage {
    DENSE,
    SPARSE,
    FILLED
  }

  private record Sample(String ending, DType dtype, Storage storage) {
    static List<Sample> all(String ending) {
      List<Sample> samples = new ArrayList<>();
      for (String type :
          "BOOL INT8 UINT8 INT16 INT32 INT64 FLOAT32 FLOAT64 COMPLEX64 COMPLEX128".split(" ", -1)) {
        for (Storage storage : Storage.values()) {
          samples.add(new Sample(ending, DType.valueOf(type), storage));
        }
      }
      return samples;
    }

    String name() {
      return dtype.name() + "-" + storage + "." + ending;
    }

    long[] shape() {
      return ending.startsWith("mtx") ? new long[] {4, 6} : new long[] {2, 3, 4};
    }

    double fill() {
      return storage == Storage.FILLED ? 1 : 0;
    }

    /** The real parts. Every third is the fill, and the last is so too, which hides the shape. */
    double[] values() {
      return IntStream.range(0, SIZE).mapToDouble(i -> i % 3 == 2 ? fill() : value(i)).toArray();
    }

    private double value(int i) {
      double third = (i - 10.5) / 3 * Math.pow(10, i - 12);
      return switch (dtype) {
        case BOOL -> 1 - fill();
        case UINT8 -> 255 - i;
        case INT8, INT16, INT32 -> 5 * i - 128;
        case INT64 -> (i - 11.5) * 0x1p41;
        case FLOAT32, FLOAT64 ->
            switch (i) {
              case 0 -> Double.NaN;
              case 1 -> Double.NEGATIVE_INFINITY;
              default -> dtype == DType.FLOAT32 ? (float) third : third;
            };
        case COMPLEX64 -> (float) third;
        case COMPLEX128 -> third;
      };
    }

    double[] imaginaryValues() {
      return IntStream.range(0, SIZE).mapToDouble(i -> i % 3 == 2 ? 0 : i + 0.25).toArray();
    }

    boolean readsAsSparse() {
      return ending.startsWith("tns")
          || (storage != Storage.DENSE && (ending.startsWith("mtx") || ending.equals("npz")));
    }

    Tensor make(World world) {
      Tensor dense = world.of(values(), shape());
      if (dtype.isComplex()) {
        dense = Elementwise.complex(dense, world.of(imaginaryValues(), shape()));
      }
      dense = dense.astype(dtype);
      return storage == Storage.DENSE ? dense : Sparse.fromDense(dense, fill());
    }
  }

  /** Writes the samples into a folder, as the release did. */
  public static void main(String[] folder) {
    World.run(
        3,
        world ->
            ENDINGS.stream()
                .flatMap(ending -> Sample.all(ending).stream())
                .forEach(it -> TensorFiles.write(it.make(world), Path.of(folder[0], it.name()))));
  }

  @ParameterizedTest
  @FieldSource("ENDINGS")
  void everyTypeAndStorageReadsBackWhole(String ending, @TempDir Path folder) throws IOException {
    try (FileSystem archive =
        FileSystems.newFileSystem(Checkout.path("tartan-io/src/test/resources/released.zip"))) {
      for (Sample sample : Sample.all(ending)) {
        String file = sample.name().replaceFirst(":.*", "");
        Files.copy(archive.getPath(file), folder.resolve(file));
      }
    }
    World.run(
        1 + ENDINGS.indexOf(ending) % 3,
        world -> {
          for (Sample sample : Sample.all(ending)) {
            check(sample, TensorFiles.read(world, folder.resolve(sample.name())));
          }
        });
  }

  private static void check(Sample sample, Tensor read) {
    String name = sample.name();
    assertEquals(sample.dtype(), read.dtype(), name);
    assertArrayEquals(sample.shape(), read.shape(), name);
    assertEquals(sample.readsAsSparse(), read.isSparse(), name);
    if (read.isSparse() && sample.storage() != Storage.DENSE) {
      assertEquals(SIZE * 2 / 3, Sparse.nnz(read), name);
    }
    Tensor dense = read.toDense();
    if (sample.dtype().isComplex()) {
      assertArrayEquals(sample.imaginaryValues(), doubles(Elementwise.imag(dense)), name);
      dense = Elementwise.real(dense);
    }
    assertArrayEquals(sample.values(), doubles(dense), name);
  }

  private static double[] doubles(Tensor tensor) {
    return tensor.astype(DType.FLOAT64).replicate().local().toDoubleArray();
  }
}
