package dev.tartan.io;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.testkit.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever happens to a valid file, reading it gives a tensor or one refusal on all ranks. */
class MutationTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "npy,false",
    "npz,false",
    "npz,true",
    "h5,false",
    "mtx,false",
    "mtx,true",
    "mtx.gz,true",
    "tns,true",
    "csv,false",
    "safetensors,false",
    "parquet,false",
    "mat,true"
  })
  void ofWhatTartanWrites(String extension, boolean sparse) throws IOException {
    Path file = folder.resolve("valid." + extension);
    Tensor tensor =
        RandomTensors.tensor(
            World.local(), new SplittableRandom(1), DType.FLOAT32, new long[] {4, 3}, sparse);
    TensorFiles.write(tensor, file);
    mutate(file, "", Reading.DEFAULTS);
  }

  @ParameterizedTest
  @CsvSource({
    "mtx/array_hermitian.mtx,''",
    "mtx/skew_fp64.mtx,''",
    "tns/splatt_small4.tns,''",
    "npy/csr.npz,''",
    "npy/int16_2x3_forder.npy,''",
    "h5/test_compressed_chunked_datasets_latest.hdf5,:float/float64",
    "h5/iris.nc,''"
  })
  void ofPublicFiles(String name, String entry) throws IOException {
    mutate(SharedData.path(name), entry, Reading.DEFAULTS);
  }

  @Test
  void ofTablesWithOptions() throws IOException {
    Path table =
        Reading.save(folder.resolve("t.csv"), "Title|from;to;name;weight|0;1;\"a|b\";1,5|2;0;c;|");
    mutate(table, "", Reading.DEFAULTS.columns("from", "1", "weight").edgeList());
    mutate(
        Reading.save(folder.resolve("t.tns"), "3 2|2 2 2|1 1 1 5|2 2 2 6|"), "", Reading.DEFAULTS);
  }

  private void mutate(Path valid, String entry, ReadOptions options) throws IOException {
    Path file =
        Files.write(folder.resolve("mutant-" + valid.getFileName()), Files.readAllBytes(valid));
    Damage.inflict(file, Path.of(file + entry), options, false, 150);
  }
}
