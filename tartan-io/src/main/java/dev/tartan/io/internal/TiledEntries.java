package dev.tartan.io.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.tiled.Retiling;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Tiling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A container in which two arrays may stand for one tiled tensor: the entries of its stored tiles,
 * end to end, and its {@link StructureText}.
 */
record TiledEntries(Container arrays) implements Container {
  private static final String TILES = ".tartan-tiles";
  private static final String STRUCTURE = ".tartan-structure";

  /** Returns the name of the tensor that an array is a part of, or else its own. */
  static String tensorOf(String array) {
    for (String suffix : List.of(TILES, STRUCTURE)) {
      if (array.endsWith(suffix)) {
        return array.substring(0, array.length() - suffix.length());
      }
    }
    return array;
  }

  /** Replaces each tiled tensor by its two arrays. Collective. */
  static Checkpoint asArrays(Checkpoint checkpoint) {
    SortedMap<String, Tensor> arrays = new TreeMap<>();
    checkpoint
        .tensors()
        .forEach(
            (name, tensor) -> {
              if (!tensorOf(name).equals(name)) {
                throw new BadFile(
                    "names that end in %s or %s are kept for tiled tensors"
                        .formatted(TILES, STRUCTURE));
              }
              if (TensorHandle.value(tensor) instanceof TiledShard tiled) {
                byte[] text = StructureText.write(tiled.structure()).getBytes(UTF_8);
                NdArray bytes = NdArray.of(text, text.length).astype(DType.UINT8);
                arrays.put(name + STRUCTURE, tensor.world().replicated().of(bytes));
                arrays.put(name + TILES, endToEnd(tiled));
              } else {
                arrays.put(name, tensor);
              }
            });
    return new Checkpoint(arrays, checkpoint.place(), checkpoint.isGroup());
  }

  @Override
  public List<Entry> entries() throws IOException {
    List<Entry> entries = new ArrayList<>();
    Set<String> tiled = new HashSet<>();
    for (Entry array : arrays.entries()) {
      String name = tensorOf(array.name());
      if (name.equals(array.name())) {
        entries.add(array);
      } else if (tiled.add(name)) {
        // A damaged one still counts as data, so that readAll refuses it and leaves nothing out.
        entries.add(new Entry(name, Entry.of(name, () -> open(name)).description(), true));
      }
    }
    return entries;
  }

  @Override
  public Optional<Member> find(String name) throws IOException {
    Optional<Member> plain = arrays.find(name);
    return plain.isEmpty()
            && (arrays.find(name + TILES).isPresent() || arrays.find(name + STRUCTURE).isPresent())
        ? Optional.of(open(name))
        : plain;
  }

  @Override
  public Optional<Member> whole() throws IOException {
    return arrays.whole();
  }

  @Override
  public void close() throws IOException {
    arrays.close();
  }

  private Member open(String name) throws IOException {
    DenseMember text = vector(name + STRUCTURE);
    DenseMember tiles = vector(name + TILES);
    if (text.type().dtype() != DType.UINT8 || text.shape()[0] > Json.LONGEST) {
      throw new BadFile("it is damaged: the structure of its tiled tensor is not a text");
    }
    byte[] bytes = text.range(0, text.shape()[0], DType.UINT8).segment().toArray(JAVA_BYTE);
    Structure structure = StructureText.read(new String(bytes, UTF_8), tiles.type().dtype());
    long needed = Tiling.balanced(structure, 1).totalHeld();
    if (needed != tiles.shape()[0]) {
      throw new BadFile(
          "it is damaged: its tiles need %d values, but it has %d"
              .formatted(needed, tiles.shape()[0]));
    }
    return new TiledMember(structure, tiles);
  }

  private DenseMember vector(String name) throws IOException {
    if (arrays.find(name).orElse(null) instanceof DenseMember array && array.shape().length == 1) {
      return array;
    }
    throw new BadFile("it is damaged: its tiled tensor lacks the vector " + Entry.printable(name));
  }

  /** In a balanced tiling each rank has consecutive tiles, and so one range of the vector. */
  private static Tensor endToEnd(TiledShard tiled) {
    Tiling tiling = Tiling.balanced(tiled.structure(), tiled.world().size());
    TiledShard inOrder =
        Operation.run(tiled.world(), List.of(tiled), () -> Retiling.to(tiled, tiling));
    return TensorHandle.tensor(new DenseShard(tiled.world(), ranges(tiling), inOrder.flat()));
  }

  private static Distribution ranges(Tiling tiling) {
    long[] bounds = new long[tiling.ranks() + 1];
    for (int rank = 0; rank < tiling.ranks(); rank++) {
      bounds[rank + 1] = bounds[rank] + tiling.held(rank);
    }
    Mesh line = Mesh.line(tiling.ranks());
    return Distribution.replicated(line, tiling.totalHeld())
        .withBlocks(0, bounds, line.names().getFirst());
  }

  private record TiledMember(Structure structure, DenseMember tiles) implements Member {
    @Override
    public Tensor read(FileJob job) {
      Tiling tiling = Tiling.balanced(structure, job.ranks());
      DType stored = tiles.type().dtype();
      Tensor flat = Shards.dense(job, ranges(tiling), stored, tiles.reader());
      TiledShard shard =
          new TiledShard(
              WorldHandle.ranks(job.world()),
              tiling,
              DenseShard.of(TensorHandle.value(flat)).array());
      return TensorHandle.tensor(job.agree(shard::imposeSymmetry)).astype(job.dtypeOr(stored));
    }

    @Override
    public String toString() {
      return Axes.format(structure.shape()) + " " + tiles.type().name() + ", " + structure;
    }
  }
}
