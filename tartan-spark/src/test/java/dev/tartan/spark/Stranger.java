package dev.tartan.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.List;

/** A peer that connects to a rank of a test's own job without the secret. */
public final class Stranger {
  private Stranger() {}

  /** Gives a well-formed answer with a wrong proof, and then one that is far too long. */
  public static void isTurnedAwayAt(InetAddress host, int port) throws IOException {
    for (byte[] answer : List.of(ByteBuffer.allocate(68).putInt(1).array(), new byte[16 << 20])) {
      try (Socket socket = new Socket(host, port)) {
        socket.setSoTimeout(20_000);
        InputStream in = socket.getInputStream();
        assertEquals(32, in.readNBytes(32).length);
        try {
          socket.getOutputStream().write(answer);
          assertEquals(-1, in.read());
        } catch (SocketException reset) {
          assertEquals(16 << 20, answer.length, reset.toString());
        }
      }
    }
  }
}
