package dev.tartan.arrow;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Prerequisite;
import dev.tartan.testkit.Subprocess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs arrow_peer.py, and knows the arrays that it makes and expects. */
final class Pyarrow {
  static final Path HOME = Path.of(System.getProperty("user.home"), ".cache/tartan/formats");
  static final Path SCRIPT = Checkout.path("tartan-arrow/src/test/resources/arrow_peer.py");
  static final List<DType> REAL_TYPES =
      Arrays.stream(DType.values()).filter(dtype -> !dtype.isComplex()).toList();

  private Pyarrow() {}

  static void require() {
    Prerequisite.require(Files.exists(HOME.resolve("bin/python")), "pyarrow is not in " + HOME);
  }

  static void run(Path folder, String command, List<String> arguments) {
    require();
    Stream<Object> start = Stream.of(HOME.resolve("bin/python"), SCRIPT, command);
    Subprocess.of(Stream.concat(start, arguments.stream()).toArray()).in(folder).run().succeeded();
  }

  static NdArray numbers(DType dtype, long... shape) {
    long[] values =
        LongStream.range(0, Arrays.stream(shape).reduce(1, Math::multiplyExact))
            .map(i -> i * 7 % 101)
            .map(value -> dtype != DType.BOOL ? value : value % 3 == 0 ? 1 : 0)
            .toArray();
    return NdArray.of(values, shape).astype(dtype);
  }

  /** Returns the columns of 23 rows that are read with no type given. */
  static Map<String, NdArray> columns() {
    Map<String, NdArray> columns = new HashMap<>();
    REAL_TYPES.forEach(dtype -> columns.put(dtype.numpyName(), numbers(dtype, 23)));
    columns.put("uint16", numbers(DType.INT32, 23));
    columns.put("uint32", numbers(DType.INT64, 23));
    columns.put("uint64", numbers(DType.INT64, 23));
    columns.put("float16", numbers(DType.FLOAT32, 23));
    columns.put("lists", numbers(DType.FLOAT32, 23, 3));
    columns.put("nested", numbers(DType.BOOL, 23, 3, 5));
    columns.put("tensor", numbers(DType.INT16, 23, 2, 3, 4));
    columns.put("permuted", numbers(DType.INT16, 23, 2, 3, 4));
    NdArray holes = numbers(DType.FLOAT64, 23, 2);
    holes.slice(0, 4, 23, 5).fill(Double.NaN);
    holes.reshape(-1).slice(0, 6, 46, 7).fill(Double.NaN);
    columns.put("holes", holes);
    return columns;
  }

  static NdArray gaps() {
    NdArray gaps = numbers(DType.FLOAT64, 23);
    gaps.slice(0, 4, 23, 5).fill(Double.NaN);
    return gaps;
  }

  static void assertSame(NdArray wanted, NdArray got, String what) {
    assertEquals(wanted.dtype(), got.dtype(), what);
    assertArrayEquals(wanted.shape(), got.shape(), what);
    assertArrayEquals(wanted.toDoubleArray(), got.toDoubleArray(), what);
  }
}
