package dev.tartan.io.internal.hdf5;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.binary.ArrayWriter;
import io.jhdf.BufferBuilder;
import io.jhdf.Constants;
import io.jhdf.ObjectHeader.ObjectHeaderV2;
import io.jhdf.Superblock.SuperblockV2V3;
import io.jhdf.object.message.DataLayoutMessage.ContiguousDataLayoutMessage;
import io.jhdf.object.message.DataSpace;
import io.jhdf.object.message.DataSpaceMessage;
import io.jhdf.object.message.DataTypeMessage;
import io.jhdf.object.message.FillValueMessage;
import io.jhdf.object.message.GroupInfoMessage;
import io.jhdf.object.message.LinkInfoMessage;
import io.jhdf.object.message.LinkMessage;
import io.jhdf.object.message.Message;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Writes one contiguous dataset. jHDF's own writer wants the whole array on one heap, so it encodes
 * only the metadata here, and every rank writes its part of the data behind that.
 */
public final class Hdf5Writer {
  private static final String DEFAULT_NAME = "data";
  private static final int MOST_AXES = 32;
  private static final int LONGEST_NAME = 60;
  private static final int ROOT_ADDRESS = 64;

  /** Room for any one object header: a group with one link, or a dataset. */
  private static final int HEADER_BYTES = 1024;

  private Hdf5Writer() {}

  /** Collective. */
  public static void write(FileJob job, Tensor tensor, Path path) {
    String entry = Objects.requireNonNullElse(job.location().entry(), DEFAULT_NAME);
    List<String> names =
        Arrays.stream(entry.split("/", -1)).filter(name -> !name.isEmpty()).toList();
    if (names.isEmpty()
        || names.stream()
            .anyMatch(name -> name.equals(".") || !name.matches("[ -~]{1," + LONGEST_NAME + "}"))) {
      throw new BadFile(
          "each part of a dataset's name takes 1 to " + LONGEST_NAME + " ASCII characters");
    }
    if (tensor.ndim() > MOST_AXES) {
      throw new BadFile("HDF5 allows " + MOST_AXES + " axes, and this tensor has " + tensor.ndim());
    }
    if (job.location().entry() != null) {
      job.onRoot(() -> Hdf5Reader.requireNothingBut(job, String.join("/", names)));
    }
    job.requireRoom(path, tensor.shape(), tensor.dtype().byteSize());
    ArrayWriter.write(job, metadata(names, tensor), tensor, path);
  }

  private static byte[] metadata(List<String> names, Tensor tensor) {
    int dataAddress = (names.size() + 2) * HEADER_BYTES;
    long dataBytes = Axes.size(tensor.shape()) * tensor.dtype().byteSize();
    SuperblockV2V3 superblock = new SuperblockV2V3(0, ROOT_ADDRESS);
    ByteBuffer file =
        ByteBuffer.allocate(dataAddress).put(superblock.toBuffer(dataAddress + dataBytes));
    int address = ROOT_ADDRESS;
    for (String name : names) {
      Message link = LinkMessage.create(name, address + HEADER_BYTES);
      put(file, address, GroupInfoMessage.createBasic(), LinkInfoMessage.createBasic(), link);
      address += HEADER_BYTES;
    }
    put(
        file,
        address,
        DataTypeMessage.create(Hdf5Types.dataTypeOf(tensor.dtype())),
        DataSpaceMessage.create(space(tensor.shape(), superblock)),
        FillValueMessage.NO_FILL,
        ContiguousDataLayoutMessage.create(
            dataBytes == 0 ? Constants.UNDEFINED_ADDRESS : dataAddress, dataBytes));
    return file.array();
  }

  private static void put(ByteBuffer file, int address, Message... messages) {
    file.position(address).put(new ObjectHeaderV2(address, List.of(messages)).toBuffer());
  }

  /** jHDF makes a data space only from a Java array or from its encoding. */
  private static DataSpace space(long[] shape, SuperblockV2V3 superblock) {
    int version = 2;
    int flags = 0;
    int scalarOrSimple = shape.length == 0 ? 0 : 1;
    BufferBuilder encoding =
        new BufferBuilder()
            .writeByte(version)
            .writeByte(shape.length)
            .writeByte(flags)
            .writeByte(scalarOrSimple);
    Arrays.stream(shape).forEach(encoding::writeLong);
    return DataSpace.readDataSpace(encoding.build(), superblock);
  }
}
