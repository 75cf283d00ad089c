package dev.tartan.io.internal.hdf5;

import static dev.tartan.io.internal.hdf5.Hdf5File.NOWHERE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jhdf.FractalHeap;
import io.jhdf.GroupSymbolTableNode;
import io.jhdf.LocalHeap;
import io.jhdf.SymbolTableEntry;
import io.jhdf.Utils;
import io.jhdf.btree.BTreeV1;
import io.jhdf.btree.BTreeV2;
import io.jhdf.btree.record.LinkNameForIndexedGroupRecord;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Where a name in a group leads. */
public sealed interface Link {
  record Hard(long address) implements Link {}

  record Soft(String path) implements Link {}

  record External(String file, String path) implements Link {}

  /** Of a kind that only the program that made it knows. */
  record Private() implements Link {}

  /** Returns a group's links by name, without looking at what they lead to. */
  static SortedMap<String, Link> in(Hdf5Object group) {
    Hdf5File file = group.file();
    SortedMap<String, Link> links = new TreeMap<>();
    if (group.has(Hdf5Object.SYMBOL_TABLE)) {
      readSymbolTable(file, group.get(Hdf5Object.SYMBOL_TABLE), links);
      return links;
    }
    group.all(Hdf5Object.LINK).forEach(message -> readMessage(file, message, links));
    ByteBuffer info = group.get(Hdf5Object.LINK_INFO);
    long heapAddress = file.address(info.position((info.get(1) & 1) != 0 ? 2 + Long.BYTES : 2));
    if (heapAddress != NOWHERE) {
      FractalHeap heap = new FractalHeap(file, heapAddress);
      new BTreeV2<LinkNameForIndexedGroupRecord>(file, file.address(info))
          .getRecords()
          .forEach(name -> readMessage(file, heap.getId(name.getId()).order(LITTLE_ENDIAN), links));
    }
    return links;
  }

  private static void readSymbolTable(Hdf5File file, ByteBuffer table, Map<String, Link> links) {
    int softLink = 2;
    List<Long> nodes = BTreeV1.createGroupBTree(file, file.address(table)).getChildAddresses();
    ByteBuffer names = new LocalHeap(file, file.address(table)).getDataBuffer();
    for (long node : nodes) {
      for (SymbolTableEntry entry : new GroupSymbolTableNode(file, node).getSymbolTableEntries()) {
        links.put(
            Utils.readUntilNull(names.position(entry.getLinkNameOffset())),
            entry.getCacheType() == softLink
                ? new Soft(Utils.readUntilNull(names.position(entry.getLinkValueOffset())))
                : new Hard(entry.getObjectHeaderAddress()));
      }
    }
  }

  private static void readMessage(Hdf5File file, ByteBuffer message, Map<String, Link> links) {
    message.get();
    int flags = message.get();
    int kind = (flags & 8) != 0 ? Hdf5File.unsignedByte(message) : 0;
    int orderAndCharset = ((flags & 4) != 0 ? Long.BYTES : 0) + ((flags & 16) != 0 ? 1 : 0);
    Hdf5File.take(message, orderAndCharset);
    String name = text(message, 1 << (flags & 3));
    links.put(
        name,
        switch (kind) {
          case 0 -> new Hard(file.address(message));
          case 1 -> new Soft(text(message, Short.BYTES));
          case 64 -> {
            Hdf5File.take(message, Short.BYTES + 1);
            yield new External(Utils.readUntilNull(message), Utils.readUntilNull(message));
          }
          default -> new Private();
        });
  }

  private static String text(ByteBuffer message, int lengthBytes) {
    return UTF_8.decode(Hdf5File.take(message, Hdf5File.unsigned(message, lengthBytes))).toString();
  }
}
