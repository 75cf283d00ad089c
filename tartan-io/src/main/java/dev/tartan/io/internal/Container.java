package dev.tartan.io.internal;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** An open file of named arrays. Nothing here is collective. */
public interface Container extends Closeable {
  /** Lists the arrays, those that cannot be read included. */
  List<Entry> entries() throws IOException;

  /** Returns the array with that name, refusing one that cannot be read. */
  Optional<Member> find(String name) throws IOException;

  /** Returns what the file stands for as a whole, as a table does for its columns. */
  default Optional<Member> whole() throws IOException {
    return Optional.empty();
  }
}
