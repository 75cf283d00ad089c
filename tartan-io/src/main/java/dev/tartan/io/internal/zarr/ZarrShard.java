package dev.tartan.io.internal.zarr;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.ChunkedShard;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.codec.Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Reads one rank's part of an array from the files that it touches. Not collective. */
final class ZarrShard {
  private final ZarrArray array;
  private final ChunkedShard shard;

  private ZarrShard(ZarrArray array, Part part) {
    this.array = array;
    Encoding encoding = array.encoding();
    shard = new ChunkedShard(part, encoding.type(), array.chunkShape(), encoding.storedAxes());
  }

  static Strided read(ZarrArray array, Part part) {
    ZarrShard reader = new ZarrShard(array, part);
    if (reader.shard.shard().size() > 0) {
      Grid files = Grid.touching(part, array.fileShape());
      if (array.index() != null && files.size() < 4 * Parallel.threads()) {
        // The threads share the chunks of one file instead.
        IntStream.range(0, files.size()).forEach(i -> reader.readFile(files.corner(i)));
      } else {
        Parallel.tasks(files.size(), i -> reader.readFile(files.corner(i)));
      }
    }
    return reader.shard.shard();
  }

  private void readFile(long[] corner) {
    Path path = array.fileAt(corner);
    try (FileChannel file = FileChannel.open(path)) {
      ShardIndex index = array.index();
      if (index == null) {
        readChunk(file, corner, 0, file.size());
      } else {
        readChunks(file, corner, index);
      }
    } catch (NoSuchFileException _) {
      shard.fill(corner, array.fileShape(), array.fill());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (BadFile bad) {
      throw new BadFile("its file " + array.directory().relativize(path) + ": " + bad.reason());
    }
  }

  private void readChunks(FileChannel file, long[] corner, ShardIndex index) throws IOException {
    long count = Axes.size(array.fileShape()) / Axes.size(array.chunkShape());
    long[] table = index.read(file, count);
    long fileBytes = file.size();
    Grid chunks = array.chunksAt(corner);
    Parallel.tasks(
        chunks.size(),
        i -> {
          long[] inner = chunks.corner(i);
          long position = table[2 * i];
          long length = table[2 * i + 1];
          if (!shard.touches(inner, array.chunkShape())) {
            return;
          }
          if (position == ShardIndex.MISSING && length == ShardIndex.MISSING) {
            shard.fill(inner, array.chunkShape(), array.fill());
          } else if (position < 0 || length < 0 || length > fileBytes - position) {
            throw new BadFile("it is cut off or damaged: a chunk lies beyond its end");
          } else {
            readChunk(file, inner, position, length);
          }
        });
  }

  private void readChunk(FileChannel file, long[] corner, long position, long length) {
    List<Codec> steps = array.encoding().steps();
    shard.place(
        corner,
        array.shape(),
        into -> Codec.readAll(steps, ByteSource.of(file), position, length, into));
  }
}
