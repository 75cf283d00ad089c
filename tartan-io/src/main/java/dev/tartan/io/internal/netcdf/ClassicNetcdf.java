package dev.tartan.io.internal.netcdf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Packing;
import dev.tartan.io.internal.binary.ArrayReader;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.io.internal.netcdf.ClassicHeader.Variable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The variables of a classic netCDF file. Those with records take turns, record by record. */
public final class ClassicNetcdf implements Container {
  private final Path file;
  private final SortedMap<String, Variable> variables = new TreeMap<>();
  private final long recordBytes;
  private final long records;

  public ClassicNetcdf(Path file) throws IOException {
    this.file = file;
    ClassicHeader header;
    try (InputStream in = Files.newInputStream(file)) {
      header = new ClassicHeader(in, Files.size(file));
    }
    header.variables().forEach(variable -> variables.put(variable.name(), variable));
    List<Variable> growing = header.variables().stream().filter(Variable::hasRecords).toList();
    recordBytes =
        growing.stream()
            .mapToLong(variable -> variable.array(1).byteSize())
            .map(bytes -> growing.size() == 1 ? bytes : ClassicHeader.padded(bytes))
            .reduce(0, Math::addExact);
    boolean isStreamed = header.records() == -1 && !growing.isEmpty();
    records =
        isStreamed
            ? (Files.size(file) - growing.getFirst().offset()) / recordBytes
            : header.records();
    long end = 0;
    for (Variable variable :
        header.variables().stream().sorted(Comparator.comparingLong(Variable::offset)).toList()) {
      ClassicHeader.require(variable.offset() >= end);
      end = variable.offset() + variable.array(1).byteSize();
    }
  }

  /** Whether a file starts as this format does. */
  public static boolean recognises(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(3), ISO_8859_1).equals("CDF");
    }
  }

  @Override
  public List<Entry> entries() {
    return variables.values().stream()
        .map(
            variable ->
                Entry.of(variable.name(), () -> member(variable))
                    .labellingAxis(isCoordinates(variable)))
        .toList();
  }

  private static boolean isCoordinates(Variable variable) {
    return variable.dimensions().size() == 1
        && variable.dimensions().getFirst().name().equals(variable.name());
  }

  @Override
  public Optional<Member> find(String name) throws IOException {
    Variable variable = variables.get(name.replaceFirst("^/", ""));
    return variable == null ? Optional.empty() : Optional.of(member(variable));
  }

  private DenseMember member(Variable variable) throws IOException {
    if (variable.isText()) {
      throw new BadFile("it holds text, not numbers");
    }
    StoredArray array = variable.array(records);
    boolean isUnsigned =
        variable
            .attribute("_Unsigned")
            .filter(it -> it.text().equalsIgnoreCase("true"))
            .isPresent();
    Packing packing =
        Packing.read(
            name -> variable.attribute(name).map(ClassicHeader.Attribute::numbers),
            true,
            isUnsigned);
    return (variable.hasRecords()
            ? interleaved(array, variable.array(1).byteSize())
            : DenseMember.at(file, array))
        .packed(packing);
  }

  private DenseMember interleaved(StoredArray array, long ownBytes) throws IOException {
    long room = Files.size(file) - array.offset() - ownBytes;
    if (records > 0 && (room < 0 || room / recordBytes < records - 1)) {
      throw new BadFile("it is cut off: its header claims " + records + " records");
    }
    return new DenseMember(
        array.shape(),
        array.type(),
        part -> {
          try (FileChannel channel = FileChannel.open(file)) {
            ByteSource whole = ByteSource.of(channel);
            ByteSource own =
                ownBytes == recordBytes
                    ? whole
                    : new Records(whole, array.offset(), ownBytes, recordBytes);
            return ArrayReader.shard(own, array, part);
          }
        });
  }

  /** One variable's bytes, as if no others lay between its records. */
  private record Records(ByteSource whole, long start, long ownBytes, long recordBytes)
      implements ByteSource {
    private static final long WINDOW_BYTES = 1 << 16;

    @Override
    public void read(long position, MemorySegment into) throws IOException {
      long from = position - start;
      long end = from + into.byteSize();
      long recordsAtOnce = WINDOW_BYTES / recordBytes;
      for (long at = from; at < end; ) {
        long stop = Math.min(end, (at / ownBytes + Math.max(1, recordsAtOnce)) * ownBytes);
        MemorySegment piece = into.asSlice(at - from, stop - at);
        if (recordsAtOnce > 1) {
          sieve(at, piece);
        } else {
          whole.read(inFile(at), piece);
        }
        at = stop;
      }
    }

    /** Short records are read with their neighbours, to save system calls. */
    private void sieve(long from, MemorySegment into) throws IOException {
      long end = from + into.byteSize();
      MemorySegment window =
          MemorySegment.ofBuffer(whole.bytes(inFile(from), inFile(end - 1) + 1 - inFile(from)));
      for (long at = from, length; at < end; at += length) {
        length = Math.min(end - at, ownBytes - at % ownBytes);
        MemorySegment.copy(window, inFile(at) - inFile(from), into, at - from, length);
      }
    }

    private long inFile(long own) {
      return start + own / ownBytes * recordBytes + own % ownBytes;
    }
  }

  @Override
  public void close() {}
}
