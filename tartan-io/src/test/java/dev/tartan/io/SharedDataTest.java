package dev.tartan.io;

import static dev.tartan.io.Reading.DEFAULTS;
import static dev.tartan.io.Reading.assertRefused;
import static dev.tartan.io.Reading.spelled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Reductions;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.testkit.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks each public file against the row that SOURCES.md has for it, on 1 and 3 ranks. */
class SharedDataTest {
  private static final Map<String, String> REFUSED =
      Map.of(
          "lesmis_zero_based_INVALID.mtx", "line 3: the column index is 0",
          "unicode.npy", "holds text",
          "structured.npy", "holds records");

  private static final Map<String, DType> TYPES =
      Map.ofEntries(
          Map.entry("b1", DType.BOOL),
          Map.entry("u1", DType.UINT8),
          Map.entry("i1", DType.INT8),
          Map.entry("i2", DType.INT16),
          Map.entry("i4", DType.INT32),
          Map.entry("u8", DType.INT64),
          Map.entry("f2", DType.FLOAT32),
          Map.entry("f4", DType.FLOAT32),
          Map.entry("f8", DType.FLOAT64),
          Map.entry("c16", DType.COMPLEX128));

  @Test
  void matrixMarket() throws IOException {
    for (Path file : readable("mtx")) {
      String facts = factsOf(file.getFileName().toString().replace("_jumbled", ""));
      check(
          file,
          DEFAULTS,
          tensor -> {
            assertArrayEquals(numbers(find(facts, "; (\\d+x\\d+);")), tensor.shape());
            assertEquals(
                facts.toLowerCase(Locale.ROOT).contains("| coordinate"), tensor.isSparse());
            if (tensor.isSparse() && !file.toString().contains("_dup")) {
              assertEquals(Long.parseLong(find(facts, "(\\d+) expanded")), Sparse.nnz(tensor));
            }
            if (tensor.isSparse()) {
              long zeros = Sparse.nnz(tensor) - Reductions.countNonzero(tensor).toLong();
              assertEquals(Long.parseLong(find(facts, "(\\d+) explicit zeros")), zeros);
            }
            if (facts.contains("; triangles")) {
              assertEquals(find(facts, "; (triangles[^;]*);"), new Graph(tensor).counts());
            }
            assertSum(find(facts, "sum (\\S+) \\|$"), tensor);
          });
    }
    for (String name : List.of("mtx/array_hermitian", "mtx/array_skew-symmetric")) {
      assertEquals(
          spelled(SharedData.path(name + "_general.mtx"), DEFAULTS),
          spelled(SharedData.path(name + ".mtx"), DEFAULTS));
    }
    assertEquals(
        spelled(SharedData.path("mtx/west0067.mtx"), DEFAULTS),
        spelled(SharedData.path("mtx/west0067_jumbled.mtx"), DEFAULTS));
  }

  @Test
  void collaborations() {
    Tensor edges = TensorFiles.read(World.local(), SharedData.path("mtx/ca-GrQc.mtx"));
    assertEquals(17, new Graph(edges).diameter());
  }

  @Test
  void frostt() throws IOException {
    for (Path file : readable("tns")) {
      String facts = factsOf(file.getFileName().toString());
      long[] shape = numbers(find(facts, "max \\[(.*?)]"));
      long[] least = numbers(find(facts, "min index \\[(.*?)]"));
      ReadOptions options = DEFAULTS;
      if (facts.contains("NO VALUE COLUMN")) {
        assertRefused(file, options, "--no-values");
        options = options.values(false);
      } else if (facts.contains("0-based")) {
        assertRefused(file, options, "line 2: the index in column 4 is 0", "--index-base");
        options = options.indexBase(1, 1, 1, 0);
        shape[3]++;
        least[3]++;
        assertEquals(
            spelled(file.resolveSibling("splatt_small4.tns"), DEFAULTS), spelled(file, options));
      }
      check(
          file,
          options,
          tensor -> {
            assertArrayEquals(shape, tensor.shape());
            assertArrayEquals(
                least,
                Graph.positions(tensor).stream()
                    .mapToLong(axis -> Arrays.stream(axis).min().orElseThrow() + 1)
                    .toArray());
            assertEquals(Long.parseLong(find(facts, "(\\d+) lines")), Sparse.nnz(tensor));
            assertSum(find(facts, "sum (\\S+)"), tensor);
          });
    }
  }

  @Test
  void numpy() throws IOException {
    for (Path file : readable("npy")) {
      String facts = factsOf(file.getFileName().toString());
      if (file.toString().endsWith(".npy")) {
        check(
            file,
            DEFAULTS,
            tensor -> {
              assertArrayEquals(numbers(find(facts, "'shape': \\((.*?)\\)")), tensor.shape());
              assertEquals(TYPES.get(find(facts, "'descr': '\\W+(\\w+)'")), tensor.dtype());
              assertSum(find(facts, "sum ([^ ;]+)"), tensor);
            });
      }
    }
    assertEquals("(2,) float64 1 1", spelled(SharedData.path("npy/python3.npy"), DEFAULTS));
    assertEquals(
        "(2, 3) int16 0 2 4 1 3 5", spelled(SharedData.path("npy/int16_2x3_forder.npy"), DEFAULTS));
    assertEquals(
        "(2, 3) int64 0 1 2 3 4 5",
        spelled(SharedData.path("npy/uint64_2x3_corder.npy"), DEFAULTS));
    assertEquals(
        spelled(SharedData.path("npy/f64_little_endian_standard.npy"), DEFAULTS),
        spelled(SharedData.path("npy/f64_big_endian_fortran.npy"), DEFAULTS));
    for (String archive : List.of("npy/compressed.npz", "npy/uncompressed.npz")) {
      assertRefused(SharedData.path(archive), DEFAULTS, "ints, floats");
      assertEquals("(4,) int64 1 2 3 4", spelled(SharedData.path(archive + ":ints"), DEFAULTS));
      assertEquals("(2, 1) float64 1 2", spelled(SharedData.path(archive + ":floats"), DEFAULTS));
    }
    assertEquals(
        "(3, 6) int64 sparse 1 0 4 0 0 0 0 2 0 0 0 0 6 0 7 0 0 0",
        spelled(SharedData.path("npy/csr.npz"), DEFAULTS));
  }

  @Test
  void hdf5() throws IOException {
    Pattern dataset = Pattern.compile("(/\\S+) \\W+(\\w+) \\(([^)]*)\\) [^;]*sum=([\\d.]+)");
    for (Path file : readable("h5")) {
      var datasets = dataset.matcher(factsOf(file.getFileName().toString())).results().toList();
      assertFalse(datasets.isEmpty());
      for (var facts : datasets) {
        check(
            Path.of(file + ":" + facts.group(1)),
            DEFAULTS,
            tensor -> {
              assertEquals(TYPES.get(facts.group(2)), tensor.dtype());
              assertArrayEquals(numbers(facts.group(3)), tensor.shape());
              assertSum(facts.group(4), tensor);
            });
      }
    }
    assertEquals(
        spelled(SharedData.path("h5/iris.h5"), DEFAULTS),
        spelled(SharedData.path("h5/iris.nc"), DEFAULTS));
  }

  @Test
  void tables() {
    assertEquals(
        spelled(SharedData.path("h5/iris.h5"), DEFAULTS),
        spelled(SharedData.path("csv/iris.csv"), DEFAULTS));
    checkShape("csv/iris_labels.csv", DEFAULTS, 150, 1);
    checkShape("csv/digits.csv", DEFAULTS, 1797, 65);
    assertRefused(
        SharedData.path("csv/penguins.csv"), DEFAULTS, "'species'", "--columns", "2,3,4,5");
    checkShape("csv/penguins.csv", DEFAULTS.columns("bill_length_mm", "3-5"), 344, 4);
    checkShape("csv/email-Eu-core.csv", DEFAULTS.edgeList(), 1005, 1005);
    check(
        SharedData.path("csv/email-Eu-core.csv"),
        DEFAULTS.edgeList(),
        graph -> {
          assertSum("25571", graph);
          assertEquals(25571, Sparse.nnz(graph));
          assertTrue(new Graph(graph).loops() > 0);
          assertTrue(Reductions.countNonzero(graph.sub(graph.transpose())).toLong() > 0);
        });
    assertRefused(SharedData.path("contractions/tccg.tsv"), DEFAULTS, "holds text");
    checkShape("contractions/tccg.tsv", DEFAULTS.columns("flops_float64"), 48, 1);
    assertRefused(SharedData.path("contractions/einsum_benchmark.tsv"), DEFAULTS, "holds text");
  }

  @ParameterizedTest
  @CsvSource({"h2o_sto3g,7", "h2o_dzp,26"})
  void integrals(String molecule, long n) {
    checkShape("chem/" + molecule + "/enuc.dat", DEFAULTS, 1, 1);
    checkShape("chem/" + molecule + "/eri.dat", DEFAULTS.format("tns"), n, n, n, n);
    for (String name : List.of("s", "t", "v")) {
      checkShape("chem/" + molecule + "/" + name + ".dat", DEFAULTS, n * (n + 1) / 2, 3);
    }
  }

  /** Lists a folder, after checking and leaving out the files that have to be refused. */
  private static List<Path> readable(String folder) throws IOException {
    List<Path> readable = new ArrayList<>();
    try (Stream<Path> files = Files.list(SharedData.path(folder))) {
      for (Path file : files.toList()) {
        String reason = REFUSED.get(file.getFileName().toString());
        if (reason == null) {
          readable.add(file);
        } else {
          assertRefused(file, DEFAULTS, reason);
        }
      }
    }
    return readable;
  }

  private static String factsOf(String name) throws IOException {
    return Files.readAllLines(SharedData.path("SOURCES.md")).stream()
        .filter(line -> line.startsWith("| " + name + " "))
        .findFirst()
        .orElseThrow();
  }

  private static void checkShape(String name, ReadOptions options, long... shape) {
    check(SharedData.path(name), options, tensor -> assertArrayEquals(shape, tensor.shape()));
  }

  private static void check(Path file, ReadOptions options, Consumer<Tensor> facts) {
    for (int ranks : new int[] {1, 3}) {
      assertDoesNotThrow(
          () -> World.run(ranks, world -> facts.accept(TensorFiles.read(world, file, options))),
          file.toString());
    }
  }

  private static void assertSum(String expected, Tensor tensor) {
    NdArray sum = tensor.sum().toDense().local();
    String[] parts = expected.replace("nan", "NaN").replace("j", "").split("(?<=\\d)(?=[+-])", -1);
    for (int i = 0; i < parts.length; i++) {
      double part = Double.parseDouble(parts[i]);
      double tolerance = Double.isNaN(part) ? 0 : 1e-9 + 1e-12 * Math.abs(part);
      assertEquals(part, (i == 0 ? sum.real() : sum.imag()).getDouble(), tolerance);
    }
  }

  private static String find(String text, String regex) {
    return Pattern.compile(regex).matcher(text).results().findFirst().orElseThrow().group(1);
  }

  private static long[] numbers(String text) {
    return Pattern.compile("\\d+")
        .matcher(text)
        .results()
        .mapToLong(it -> Long.parseLong(it.group()))
        .toArray();
  }
}
