package dev.tartan.io.internal.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hardwood.internal.thrift.FileMetaDataReader;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.binary.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** What the end of one file says about its columns and row groups. */
record Footer(Path file, List<Field> fields, List<RowGroup> groups) {
  static final String MAGIC = "PAR1";

  private static final int TAIL_BYTES = 8;

  static Footer read(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long room = channel.size() - TAIL_BYTES;
      ByteSource source = ByteSource.of(channel);
      ByteBuffer tail =
          room < MAGIC.length() ? ByteBuffer.allocate(TAIL_BYTES) : source.bytes(room, TAIL_BYTES);
      int length = tail.getInt();
      String magic = US_ASCII.decode(tail).toString();
      if (!magic.equals(MAGIC) || length < 0 || length > room) {
        throw new BadFile(
            magic.equals("PARE")
                ? "it is encrypted"
                : "it is cut off or not Parquet: it does not end in that format's footer");
      }
      FileMetaData metadata =
          FileMetaDataReader.read(new Thrift(source.bytes(room - length, length)));
      List<Field> fields = Field.leavesOf(metadata.schema());
      List<RowGroup> groups = metadata.rowGroups();
      Pages.require(
          groups.stream()
                  .allMatch(
                      group -> group.numRows() >= 0 && group.columns().size() == fields.size())
              && groups.stream().mapToLong(RowGroup::numRows).reduce(0, Math::addExact)
                  == metadata.numRows());
      return new Footer(file, fields, groups);
    }
  }
}
