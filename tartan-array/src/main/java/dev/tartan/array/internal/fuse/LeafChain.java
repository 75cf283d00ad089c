package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.elementwise.Loop;
import dev.tartan.array.internal.elementwise.TileCopy;
import dev.tartan.array.internal.fuse.Instruction.Kind;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stage's instructions one after another through the eager leaf loops, on a short run of
 * elements at a time. This is the twin of the emitted loop, and needs no Vector API.
 */
final class LeafChain {
  /** The most elements in a run. */
  static final int CHUNK = 512;

  /** One instruction. Its elements lie in a buffer of the workspace, or else in its slot. */
  private static final class Link {
    final Kind kind;
    final int bytes;
    final int[] operands = new int[3];
    @Nullable Loop leaf;
    int word = -1;
    long buffer = -1;
    int lastUse;

    Link(Instruction instruction) {
      kind = instruction.kind();
      bytes = instruction.type().byteSize();
    }
  }

  private final Link[] links;

  /** Where a workspace's words hold the current address of each link. */
  private final int addresses;

  private final long base;
  private final int longest;

  LeafChain(
      List<Instruction> code, List<Slot> slots, List<Loop> leaves, int longest, TileMemory memory) {
    this.longest = longest;
    links = new Link[code.size()];
    Iterator<Slot> nextSlot = slots.iterator();
    Iterator<Loop> nextLeaf = leaves.iterator();
    int lastComputed = -1;
    for (int line = 0; line < links.length; line++) {
      Link link = new Link(code.get(line));
      links[line] = link;
      int count = 0;
      for (int operand : code.get(line).operands()) {
        link.operands[count++] = operand;
        links[operand].lastUse = line;
      }
      if (link.kind == Kind.COMPUTE) {
        link.leaf = nextLeaf.next();
        lastComputed = line;
      } else {
        link.word = nextSlot.next().word();
      }
      // Once every input has been read, a result may go straight to its slot.
      if (link.kind == Kind.STORE && link.operands[0] == lastComputed) {
        links[lastComputed].word = link.word;
      }
    }
    base = memory.work(assignBuffers(code));
    addresses = memory.words;
    memory.words += links.length;
  }

  /** Computes {@code count} elements of a row. */
  void run(Workspace at, int row, int column, int count) {
    long[] words = at.words;
    for (int done = 0; done < count; done += longest) {
      int n = Math.min(longest, count - done);
      for (int line = 0; line < links.length; line++) {
        Link link = links[line];
        long inSlot = link.word < 0 ? 0 : words[link.word] + row * words[link.word + 1];
        long address =
            link.buffer < 0
                ? inSlot + (long) (column + done) * link.bytes
                : at.address + base + link.buffer;
        words[addresses + line] = address;
        long x = words[addresses + link.operands[0]];
        if (link.leaf != null) {
          long y = words[addresses + link.operands[1]];
          link.leaf.run(address, x, y, words[addresses + link.operands[2]], n);
        } else if (link.kind == Kind.REPEAT && done == 0) {
          TileCopy.run(inSlot, 0, address, link.bytes, n, link.bytes);
        } else if (link.kind == Kind.STORE && x != address) {
          Raw.copy(x, address, (long) n * link.bytes);
        }
      }
    }
  }

  /** Returns the bytes of all buffers. Repeated elements keep theirs from one run to the next. */
  private long assignBuffers(List<Instruction> code) {
    Offsets offsets = new Offsets();
    for (int line = 0; line < links.length; line++) {
      Link link = links[line];
      if (link.kind == Kind.REPEAT) {
        link.buffer = offsets.fresh((long) longest * link.bytes);
      } else if (link.word < 0) {
        link.buffer = offsets.take((long) longest * link.bytes);
      }
      for (int number : code.get(line).operands()) {
        Link operand = links[number];
        if (operand.word < 0 && operand.lastUse == line) {
          offsets.release(operand.buffer, (long) longest * operand.bytes);
          operand.lastUse = -1;
        }
      }
    }
    return offsets.size();
  }
}
