package dev.tartan.io.internal.hdf5;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.Tensor;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Reasons;
import dev.tartan.io.internal.binary.FlatFile;
import dev.tartan.io.internal.binary.StoredArray;
import io.jhdf.BufferBuilder;
import io.jhdf.Superblock.SuperblockV2V3;
import io.jhdf.object.message.DataLayoutMessage.ContiguousDataLayoutMessage;
import io.jhdf.object.message.FillValueMessage;
import io.jhdf.object.message.GroupInfoMessage;
import io.jhdf.object.message.LinkInfoMessage;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Writes groups and contiguous datasets. jHDF's own writer wants whole arrays on one heap, so it
 * encodes only messages here, and every rank writes its part of the data behind them.
 */
public final class Hdf5Writer {
  private static final int MOST_AXES = 32;
  private static final int LONGEST_NAME = 60_000;
  private static final int GROUP_INFO = 10;
  private static final int SUPERBLOCK_BYTES = 48;
  private static final int DATA_ALIGNMENT = 64;

  private final FlatFile file;
  private final ByteArrayOutputStream headers = new ByteArrayOutputStream();
  private final long headersAddress;
  private long dataEnd = DATA_ALIGNMENT;

  /** A group's members by name: each a group, or the header of a dataset. */
  private record Group(SortedMap<String, Group> groups, SortedMap<String, ByteBuffer> datasets) {
    Group() {
      this(new TreeMap<>(), new TreeMap<>());
    }

    Group at(List<String> levels) {
      Group group = this;
      for (String level : levels) {
        group = group.groups.computeIfAbsent(level, _ -> new Group());
      }
      return group;
    }

    void put(String name, ByteBuffer header) {
      List<String> levels = Checkpoint.levels(name);
      at(levels.subList(0, levels.size() - 1)).datasets.put(levels.getLast(), header);
    }
  }

  /** The data comes first, so that each header can be encoded as soon as its members are. */
  private Hdf5Writer(FileJob job, Checkpoint checkpoint, KeptDatasets old) {
    file = new FlatFile(job);
    Group root = new Group();
    old.groups().forEach(name -> root.at(Checkpoint.levels(name)));
    old.datasets()
        .forEach(
            (name, kept) -> {
              StoredArray array = kept.array();
              file.keep(dataEnd, array.offset(), array.byteSize());
              root.put(name, dataset(kept.type(), array.shape(), array.byteSize()));
            });
    checkpoint
        .tensors()
        .forEach(
            (name, tensor) -> {
              file.put(dataEnd, tensor);
              root.put(
                  name,
                  dataset(
                      Hdf5Types.encode(tensor.dtype()), tensor.shape(), FlatFile.byteSize(tensor)));
            });
    headersAddress = dataEnd;
    SuperblockV2V3 superblock = new SuperblockV2V3(0, add(root));
    byte[] start = new byte[SUPERBLOCK_BYTES];
    superblock.toBuffer(headersAddress + headers.size()).get(start);
    file.put(0, start).put(headersAddress, headers.toByteArray());
  }

  /** Collective. */
  public static void write(FileJob job, Checkpoint checkpoint, Path path) {
    checkpoint.tensors().forEach(Hdf5Writer::requireWritable);
    KeptDatasets old = new KeptDatasets(checkpoint);
    if (checkpoint.addsTo(job)) {
      job.attempt(() -> Reasons.inOldFile(() -> old.readFrom(job.file())));
    }
    Set<String> names = new HashSet<>(old.datasets().keySet());
    names.addAll(checkpoint.tensors().keySet());
    Checkpoint.requireTree(names);
    new Hdf5Writer(job, checkpoint, old).file.writeTo(path);
  }

  private static void requireWritable(String name, Tensor tensor) {
    if (name.isEmpty()
        || Checkpoint.levels(name).contains(".")
        || name.contains("\0")
        || name.getBytes(UTF_8).length > LONGEST_NAME) {
      throw new BadFile(BadFile.quote(name) + " cannot be the name of a dataset");
    }
    if (tensor.ndim() > MOST_AXES) {
      throw new BadFile("HDF5 allows " + MOST_AXES + " axes, and this tensor has " + tensor.ndim());
    }
  }

  /** Takes room for a dataset's data, and returns its messages. */
  private ByteBuffer dataset(ByteBuffer type, long[] shape, long bytes) {
    long address = bytes == 0 ? Hdf5File.NOWHERE : dataEnd;
    dataEnd += Math.ceilDiv(bytes, DATA_ALIGNMENT) * DATA_ALIGNMENT;
    byte version = 2;
    byte scalarOrSimple = (byte) (shape.length == 0 ? 0 : 1);
    BufferBuilder space =
        new BufferBuilder()
            .writeBytes(new byte[] {version, (byte) shape.length, 0, scalarOrSimple});
    Arrays.stream(shape).forEach(space::writeLong);
    BufferBuilder messages = new BufferBuilder();
    append(messages, Hdf5Object.TYPE, type);
    append(messages, Hdf5Object.SPACE, space.build());
    append(messages, Hdf5Object.FILL, FillValueMessage.NO_FILL.toBuffer());
    append(
        messages, Hdf5Object.LAYOUT, ContiguousDataLayoutMessage.create(address, bytes).toBuffer());
    return messages.build();
  }

  /** Encodes a group behind its members, and returns its address. */
  private long add(Group group) {
    BufferBuilder messages = new BufferBuilder();
    append(messages, Hdf5Object.LINK_INFO, LinkInfoMessage.createBasic().toBuffer());
    append(messages, GROUP_INFO, GroupInfoMessage.createBasic().toBuffer());
    group.groups.forEach((name, inner) -> link(messages, name, add(inner)));
    group.datasets.forEach((name, dataset) -> link(messages, name, add(dataset)));
    return add(messages.build());
  }

  private long add(ByteBuffer messages) {
    long address = headersAddress + headers.size();
    byte[] versionAndSizeWidth = {'O', 'H', 'D', 'R', 2, 2};
    headers.writeBytes(
        bytesOf(
            new BufferBuilder()
                .writeBytes(versionAndSizeWidth)
                .writeInt(messages.remaining())
                .writeBuffer(messages)
                .appendChecksum()
                .build()));
    return address;
  }

  private static void link(BufferBuilder messages, String name, long address) {
    byte[] text = name.getBytes(UTF_8);
    byte[] versionFlagsAndCharset = {1, 0x11, 1};
    BufferBuilder link =
        new BufferBuilder()
            .writeBytes(versionFlagsAndCharset)
            .writeShort(text.length)
            .writeBytes(text);
    append(messages, Hdf5Object.LINK, link.writeLong(address).build());
  }

  private static void append(BufferBuilder messages, int type, ByteBuffer message) {
    byte[] bytes = bytesOf(message);
    messages.writeByte(type).writeShort(bytes.length).writeByte(0).writeBytes(bytes);
  }

  private static byte[] bytesOf(ByteBuffer buffer) {
    return MemorySegment.ofBuffer(buffer).toArray(JAVA_BYTE);
  }
}
