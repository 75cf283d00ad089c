package dev.tartan.io.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tartan.comm.Communicator;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rank is a client with close-to-open consistency, and no more. */
class PageWriterTest {
  private static final int PAGE = 4096;

  @TempDir Path folder;

  /** Caches pages as they were at the opening, which is empty, and writes them back whole. */
  private static final class Client implements PageWriter.Sink {
    private final Map<Integer, byte[]> dirty = new HashMap<>();

    @Override
    public void write(long position, MemorySegment bytes) {
      for (int done = 0; done < bytes.byteSize(); ) {
        int offset = (int) (position + done) % PAGE;
        int length = Math.min(PAGE - offset, (int) bytes.byteSize() - done);
        byte[] page = dirty.computeIfAbsent((int) (position + done) / PAGE, _ -> new byte[PAGE]);
        MemorySegment.copy(bytes, JAVA_BYTE, done, page, offset, length);
        done += length;
      }
    }

    void close(byte[] server) {
      dirty.forEach(
          (index, page) ->
              System.arraycopy(
                  page, 0, server, index * PAGE, Math.min(PAGE, server.length - index * PAGE)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void interleavedPartsSurvive(int ranks) {
    for (int length : new int[] {0, 1, 100, PAGE, 3_000_001}) {
      byte[] content = content(length);
      byte[] server = new byte[length];
      Communicator.run(
          ranks,
          comm -> {
            Client client = new Client();
            Path own = folder.resolve("spool" + comm.rank());
            try (SeekableByteChannel spool =
                Files.newByteChannel(own, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
              PageWriter pages = new PageWriter(comm, PAGE, client, spool);
              writeOwnParts(comm, content, pages::write);
              pages.finish(step -> assertDoesNotThrow(step::run));
            }
            client.close(server);
          });
      assertArrayEquals(content, server);
    }
  }

  @Test
  void plainWritesDoNot() {
    byte[] content = content(100_000);
    byte[] server = new byte[content.length];
    Communicator.run(
        2,
        comm -> {
          Client client = new Client();
          writeOwnParts(comm, content, client);
          client.close(server);
        });
    assertFalse(Arrays.equals(content, server));
  }

  private static byte[] content(int length) {
    byte[] content = new byte[length];
    new Random(length).nextBytes(content);
    return content;
  }

  private static void writeOwnParts(Communicator comm, byte[] content, PageWriter.Sink sink)
      throws IOException {
    Random cuts = new Random(1);
    for (int start = 0; start < content.length; ) {
      int length = Math.min(content.length - start, cuts.nextInt(1 << cuts.nextInt(15)));
      if (cuts.nextInt(comm.size()) == comm.rank()) {
        sink.write(start, MemorySegment.ofArray(content).asSlice(start, length));
      }
      start += length;
    }
  }
}
