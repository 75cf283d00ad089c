package dev.tartan.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One source file, compiled.
 *
 * @param root the folder in which the program's packages lie
 * @param types the file's top-level types, in their order
 * @param messages the compiler's warnings
 * @param seen all that the compiler read
 */
record Unit(
    String root,
    List<String> types,
    String messages,
    Map<String, byte[]> classes,
    List<Seen> seen) {

  /** An input as it was during the compilation. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Seen(Input input, byte[] state) {}

  boolean isCurrent() throws IOException {
    for (Seen then : seen) {
      if (!Arrays.equals(then.state, then.input.read())) {
        return false;
      }
    }
    return true;
  }

  void write(DataOutputStream out) throws IOException {
    out.writeUTF(root);
    out.writeUTF(String.join(" ", types));
    write(messages.getBytes(UTF_8), out);
    out.writeInt(classes.size());
    for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
      out.writeUTF(entry.getKey());
      write(entry.getValue(), out);
    }
    out.writeInt(seen.size());
    for (Seen then : seen) {
      out.writeUTF(then.input.kind().name());
      out.writeUTF(then.input.path());
      write(then.state, out);
    }
  }

  static Unit read(DataInputStream in) throws IOException {
    String root = in.readUTF();
    List<String> types = List.of(in.readUTF().split(" ", -1));
    String messages = new String(bytes(in), UTF_8);
    Map<String, byte[]> classes = new HashMap<>();
    for (int count = in.readInt(); count > 0; count--) {
      classes.put(in.readUTF(), bytes(in));
    }
    List<Seen> seen = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      seen.add(new Seen(new Input(Input.Kind.valueOf(in.readUTF()), in.readUTF()), bytes(in)));
    }
    return new Unit(root, types, messages, classes, seen);
  }

  static void write(byte[] bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static byte[] bytes(DataInputStream in) throws IOException {
    return in.readNBytes(in.readInt());
  }
}
