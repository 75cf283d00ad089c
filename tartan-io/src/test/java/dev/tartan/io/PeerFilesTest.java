package dev.tartan.io;

import static dev.tartan.io.Reading.DEFAULTS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Exchanges files with each format's own library. */
class PeerFilesTest {
  private static final Map<String, List<Peer.Case>> CASES = new HashMap<>();

  @TempDir static Path root;

  @ParameterizedTest
  @ValueSource(strings = {"hdf5", "netcdf", "scipy", "zarr", "safetensors", "parquet", "matlab"})
  void readsRightOnAnyRanks(String script) {
    peer(script).assertRead(cases(script));
  }

  /** Where every byte of the data is under a checksum, no damage may change a value. */
  @ParameterizedTest
  @CsvSource({
    "hdf5, checked.h5, true",
    "hdf5, mixed_earliest.h5, false",
    "netcdf, lone_NETCDF3_CLASSIC.nc, false",
    "netcdf, lone_NETCDF4.nc, false",
    "zarr, v3_checked.zarr/c/0/0/0, true",
    "zarr, v3_sharded.zarr/c/0/0/0, true",
    "zarr, v3_blosc.zarr/c/0/0/0, false",
    "zarr, v3_sharded.zarr/zarr.json, false",
    "zarr, v2_gzip.zarr/.zarray, false",
    "safetensors, one.safetensors, false",
    "parquet, plain.parquet, true",
    "parquet, fallback.parquet, false",
    "parquet, packed.parquet, false",
    "parquet, nested2.parquet, false",
    "matlab, one.mat, true",
    "matlab, one_sparse.mat, true",
    "matlab, one_plain.mat, false",
    "matlab, one_hdf5.mat, false"
  })
  void damageGivesRightValuesOrAClearError(String script, String file, boolean isChecked)
      throws IOException {
    cases(script);
    Path folder = peer(script).folder();
    Path read = folder.resolve(Path.of(file).getName(0));
    Damage.inflict(folder.resolve(file), read, DEFAULTS, isChecked, Peer.SLOW ? 150 : 30);
  }

  /** Only a process of its own can have the files' folder as its working directory. */
  @Test
  void anExternalLinkWorksFromABarePath() {
    cases("hdf5");
    Subprocess reader = Subprocess.java(List.of(), Shape.class, "mixed_latest.h5:external");
    assertEquals("(5, 7, 9)", reader.in(peer("hdf5").folder()).run().succeeded().out().strip());
  }

  static final class Shape {
    private Shape() {}

    static void main(String[] arguments) {
      System.out.println(
          Axes.format(TensorFiles.read(World.local(), Path.of(arguments[0])).shape()));
    }
  }

  @Test
  void zarrReadsWhatTartanWrites() throws IOException {
    cases("zarr");
    List<String> codecs = List.of("zstd", "blosc", "gzip", "none");
    exchange(
        "zarr",
        (peer, world, random) -> {
          for (int i = 0; i < 12; i++) {
            long[] shape = RandomTensors.shape(random, 3);
            long[] chunks = Arrays.stream(shape).map(_ -> 1 + random.nextInt(4)).toArray();
            WriteOptions options = WriteOptions.defaults().codec(codecs.get(i % 4)).chunks(chunks);
            options =
                i % 3 == 0
                    ? options.zarrVersion(2)
                    : i % 3 == 1
                        ? options.shards(Arrays.stream(chunks).map(n -> 2 * n).toArray())
                        : options;
            Tensor tensor =
                RandomTensors.tensor(
                    world,
                    random,
                    List.of(DType.values()).get(i % 10),
                    shape,
                    random.nextBoolean());
            String name =
                (i % 3 == 0 ? "version2_" : "new_")
                    + world.size()
                    + "_"
                    + i
                    + ".zarr"
                    + (i % 2 == 0 ? ":g/x" : "");
            peer.write(name, tensor, options);
          }
          Tensor ramp = world.arange(300_000).astype(DType.FLOAT32).reshape(-1, 100);
          peer.write(
              "blocks" + world.size() + ".zarr", ramp, WriteOptions.defaults().codec("blosc"));
          peer.write(
              "packed2.zarr:joined" + world.size(), world.arange(3), WriteOptions.defaults());
          peer.write(
              "packed3.zarr:joined" + world.size() + "/x",
              world.arange(3),
              WriteOptions.defaults());
        });
  }

  @ParameterizedTest
  @CsvSource({"hdf5, new.h5", "hdf5, new.npz", "netcdf, new.nc", "safetensors, model.safetensors"})
  void theyReadWhatTartanAddsToAFile(String script, String file) throws IOException {
    cases(script);
    exchange(
        script,
        (peer, world, random) -> {
          for (DType dtype : DType.values()) {
            boolean lacksType =
                script.equals("netcdf")
                    ? dtype == DType.BOOL || dtype.isComplex()
                    : script.equals("safetensors") && dtype == DType.COMPLEX128;
            if (!lacksType) {
              Tensor tensor =
                  RandomTensors.tensor(world, random, dtype, RandomTensors.shape(random, 3), false);
              peer.write(
                  file + ":ranks" + world.size() + "/" + dtype, tensor, WriteOptions.defaults());
            }
          }
        });
    assertUnchanged(script, file);
  }

  @Test
  void pyarrowReadsWhatTartanWrites() throws IOException {
    cases("parquet");
    exchange(
        "parquet",
        (peer, world, random) -> {
          for (DType dtype :
              Arrays.stream(DType.values()).filter(type -> !type.isComplex()).toList()) {
            long[] shape = {random.nextInt(20), 1 + random.nextInt(18)};
            Tensor tensor = RandomTensors.tensor(world, random, dtype, shape, random.nextBoolean());
            peer.write("new" + world.size() + dtype + ".parquet", tensor, WriteOptions.defaults());
          }
        });
  }

  @Test
  void scipyReadsWhatTartanAddsToAMatlabFile() throws IOException {
    cases("matlab");
    exchange(
        "matlab",
        (peer, world, random) -> {
          for (DType dtype : DType.values()) {
            String name = "compressed.mat:" + dtype.numpyName() + "_" + world.size();
            long[] shape = {random.nextInt(4), 1 + random.nextInt(4), 3};
            peer.write(
                name,
                RandomTensors.tensor(world, random, dtype, shape, random.nextBoolean()),
                WriteOptions.defaults());
            if (List.of(DType.BOOL, DType.FLOAT64, DType.COMPLEX128).contains(dtype)) {
              // SciPy joins complex parts by a product, which infinities do not survive.
              Tensor values =
                  world
                      .of(new int[] {0, 0, 3, 0, 0, 0, 0, -5, 1, 0, 0, 0, 2, 0}, 2, 7)
                      .astype(dtype);
              Tensor sparse = (dtype.isComplex() ? Elementwise.sqrt(values) : values).toSparse();
              peer.write(name + "_sparse", sparse, WriteOptions.defaults());
              assertTrue(
                  TensorFiles.read(world, peer.folder().resolve(name + "_sparse")).isSparse());
            }
          }
        });
    assertUnchanged("matlab", "compressed.mat");
  }

  private static void assertUnchanged(String script, String file) {
    peer(script)
        .assertRead(
            cases(script).stream().filter(each -> each.path().toString().contains(file)).toList());
  }

  private interface Writing {
    void run(Peer peer, World world, SplittableRandom random) throws IOException;
  }

  private static void exchange(String script, Writing writing) throws IOException {
    for (int ranks : Peer.RANKS) {
      World.run(ranks, world -> writing.run(peer(script), world, new SplittableRandom(ranks)));
    }
    peer(script).check();
  }

  private static List<Peer.Case> cases(String script) {
    return CASES.computeIfAbsent(script, _ -> peer(script).write());
  }

  private static Peer peer(String script) {
    return new Peer(script, root.resolve(script));
  }
}
