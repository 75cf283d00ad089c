package dev.tartan.io.internal.matlab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * An array of version 5, as the elements at its start describe it.
 *
 * @param body where the elements with its contents start
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Variable(Elements.Stored stored, String name, int flags, long[] shape, long body) {
  static final int STRUCTURE = 2;
  static final int SPARSE = 5;
  static final int LOGICAL = 0x200;
  static final int COMPLEX = 0x800;

  private static final int OPAQUE = 17;
  private static final Map<Integer, String> OTHER_CLASSES =
      Map.of(1, "cell array", STRUCTURE, "structure array", 4, "text", 16, "function");

  /** Reads from behind an array's tag. */
  static Variable read(Elements.Stored stored, Elements in) throws IOException {
    int flags = in.description().getInt();
    long[] shape = {};
    if ((flags & 0xFF) != OPAQUE) {
      ByteBuffer extents = in.description();
      shape =
          LongStream.generate(extents::getInt).limit(extents.remaining() / Integer.BYTES).toArray();
    }
    String name = UTF_8.decode(in.description()).toString();
    return new Variable(stored, name, flags, shape, in.position());
  }

  /** Whether this is one structure, whose fields are entries of their own. */
  boolean hasFields() {
    return arrayCode() == STRUCTURE && Arrays.stream(shape).allMatch(extent -> extent == 1);
  }

  /** Reads on from {@link #body} as far as it takes to refuse a false claim. */
  Member member(Elements in) throws IOException {
    if (arrayCode() == SPARSE) {
      return sparse(in);
    }
    MatlabClass declared =
        MatlabClass.find(candidate -> candidate.arrayCode == arrayCode())
            .orElseThrow(
                () -> Matlab.notNumbers(OTHER_CLASSES.getOrDefault(arrayCode(), "object")));
    return values(in.numbers(in.next(), shape), declared);
  }

  private Member sparse(Elements in) throws IOException {
    StoredArray rows = in.numbers(in.next());
    StoredArray starts = in.numbers(in.next());
    Elements.require(shape.length == 2 && starts.shape()[0] == shape[1] + 1);
    Elements.Tag tag = in.next();
    // MATLAB labels the bytes of a sparse logical array as doubles.
    boolean isMislabelled = has(LOGICAL) && tag.bytes() > 0 && tag.bytes() <= rows.shape()[0];
    StoredArray values =
        in.numbers(
            isMislabelled
                ? new Elements.Tag(MatlabClass.UINT8.dataCode, tag.position(), tag.bytes())
                : tag);
    return new SparseColumns(
        shape[0],
        plain(starts, starts.type()),
        plain(rows, rows.type()),
        values(values, MatlabClass.DOUBLE));
  }

  private DenseMember values(StoredArray real, MatlabClass declared) {
    if (!has(COMPLEX)) {
      return plain(real, (has(LOGICAL) ? MatlabClass.LOGICAL : declared).type());
    }
    DType dtype = declared == MatlabClass.SINGLE ? DType.COMPLEX64 : DType.COMPLEX128;
    return new DenseMember(
        real.shape(),
        ElementType.of(dtype),
        part -> joinParts(real, part.as(dtype)).as(part.dtype()));
  }

  private DenseMember plain(StoredArray array, ElementType declared) {
    return new DenseMember(
        array.shape(),
        declared,
        part -> {
          try (Elements in = stored.openAt(array.offset())) {
            return verified(in, in.read(array, part), part);
          }
        });
  }

  /** The imaginary parts follow all the real ones. */
  private Strided joinParts(StoredArray real, Part part) throws IOException {
    Strided shard = part.empty();
    Part half = new Part(part.distribution(), part.rank(), part.dtype().realType(), Progress.NONE);
    long next = new Elements.Tag(0, real.offset(), real.byteSize()).end();
    try (Elements in = stored.openAt(next);
        MemoryScope scope = MemoryScope.open()) {
      Strided reals = in.read(real, half);
      shard.real().copyFrom(reals);
      scope.free(reals);
      shard.imag().copyFrom(in.read(in.numbers(in.next(), real.shape()), half));
      return verified(in, shard, part);
    }
  }

  /** Whoever has come furthest in the data tests its checksum. */
  private static Strided verified(Elements in, Strided shard, Part part) throws IOException {
    long[] whole = part.distribution().shape();
    if (IntStream.range(0, whole.length)
        .allMatch(axis -> whole[axis] == 0 || part.held(axis).contains(whole[axis] - 1))) {
      in.verify();
    }
    return shard;
  }

  private int arrayCode() {
    return flags & 0xFF;
  }

  private boolean has(int flag) {
    return (flags & flag) != 0;
  }
}
