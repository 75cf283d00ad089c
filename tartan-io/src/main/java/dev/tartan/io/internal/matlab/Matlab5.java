package dev.tartan.io.internal.matlab;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.binary.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The variables of a file of version 5, and the fields of its structures. The JVM's libraries for
 * this format load a whole variable onto the heap, where each rank is to read only its part.
 */
final class Matlab5 implements Container {
  private final List<Elements.Stored> variables = new ArrayList<>();
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Map<String, Member> members = new HashMap<>();
  private int described;

  Matlab5(Path file, ByteOrder order) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      for (long at = Matlab.HEADER_BYTES; at < channel.size(); ) {
        ByteBuffer tag = ByteSource.of(channel).bytes(at, Elements.TAG_BYTES).order(order);
        boolean isCompressed = tag.getInt() == Elements.COMPRESSED;
        long end = at + Elements.TAG_BYTES + Integer.toUnsignedLong(tag.getInt());
        Elements.require(end <= channel.size());
        long start = isCompressed ? at + Elements.TAG_BYTES : at;
        variables.add(new Elements.Stored(file, order, start, end - start, isCompressed));
        at = end;
      }
    }
  }

  /** Returns the variables of a file that stay when a checkpoint is added. */
  static List<Elements.Stored> others(Path file, Checkpoint checkpoint) throws IOException {
    List<Elements.Stored> others = new ArrayList<>();
    try (Container old = Matlab.open(file)) {
      if (!(old instanceof Matlab5 version5)) {
        throw cannotAdd();
      }
      for (Elements.Stored stored : version5.variables) {
        try (Elements in = stored.openAt(Elements.TAG_BYTES)) {
          String name = Variable.read(stored, in).name();
          if (name.isEmpty() || stored.order().equals(BIG_ENDIAN)) {
            throw cannotAdd();
          }
          if (checkpoint.keeps(name)) {
            others.add(stored);
          }
        }
      }
    }
    return others;
  }

  private static BadFile cannotAdd() {
    return new BadFile(
        "the file is of version 7.3, big-endian or holds objects; write to a new one");
  }

  @Override
  public List<Entry> entries() {
    while (described < variables.size()) {
      describeNext();
    }
    return List.copyOf(entries.values());
  }

  @Override
  public Optional<Member> find(String spelling) {
    String name = Matlab.entryName(spelling);
    while (!entries.containsKey(name) && described < variables.size()) {
      describeNext();
    }
    Entry entry = entries.get(name);
    if (entry != null && !entry.isData()) {
      throw new BadFile(entry.description());
    }
    return Optional.ofNullable(members.get(name));
  }

  private void describeNext() {
    Elements.Stored stored = variables.get(described++);
    Entry outcome =
        Entry.of(
            "variable " + described,
            () -> {
              try (Elements in = stored.openAt(0)) {
                Elements.require(in.next().code() == Elements.MATRIX);
                in.moveTo(Elements.TAG_BYTES);
                Variable variable = Variable.read(stored, in);
                // What has no name is MATLAB's own store for the objects in the file.
                if (!variable.name().isEmpty()) {
                  describe(variable.name(), variable, in);
                }
                return variable;
              }
            });
    if (!outcome.isData()) {
      entries.put(outcome.name(), outcome);
    }
  }

  private void describe(String name, Variable variable, Elements in) throws IOException {
    if (!variable.hasFields()) {
      FileJob.Call<Member> member =
          () -> {
            Member found = variable.member(in);
            members.put(name, found);
            return found;
          };
      entries.put(name, Entry.of(name, member));
      return;
    }
    int nameBytes = in.description().getInt();
    ByteBuffer names = in.description();
    Elements.require(nameBytes > 0 || !names.hasRemaining());
    for (int at = 0; at < names.limit(); at += nameBytes) {
      String field =
          name + "/" + UTF_8.decode(names.slice(at, nameBytes)).toString().split("\0", 2)[0];
      Elements.Tag tag = in.next();
      Elements.require(tag.code() == Elements.MATRIX);
      if (tag.bytes() == 0) {
        Member unset = new DenseMember(new long[2], MatlabClass.DOUBLE.type(), Part::empty);
        members.put(field, unset);
        entries.put(field, Entry.of(field, () -> unset));
      } else {
        in.moveTo(tag.position());
        describe(field, Variable.read(variable.stored(), in), in);
        Elements.require(in.position() <= tag.end());
        in.moveTo(tag.end());
      }
    }
  }

  @Override
  public void close() {}
}
