package dev.tartan.comm.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A waiting rank's answer to an {@link Inquiry}.
 *
 * @param waitNumber changes whenever the rank has got anywhere
 * @param helpers as in {@link Wait}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Standing(long waitNumber, int[] helpers, List<Traffic> traffic, String activity) {
  private static final int TRAFFIC_BYTES = Long.BYTES + 3 * Integer.BYTES + 1;

  byte[] encode() {
    byte[] text = activity.getBytes(UTF_8);
    int numbers = Long.BYTES + (2 + helpers.length) * Integer.BYTES;
    ByteBuffer bytes = ByteBuffer.allocate(numbers + traffic.size() * TRAFFIC_BYTES + text.length);
    bytes.putLong(waitNumber).putInt(helpers.length).putInt(traffic.size());
    Arrays.stream(helpers).forEach(bytes::putInt);
    for (Traffic each : traffic) {
      bytes.putLong(each.channel()).putInt(each.source()).putInt(each.destination());
      bytes.putInt(each.tag()).put((byte) (each.isSend() ? 1 : 0));
    }
    return bytes.put(text).array();
  }

  static Standing decode(byte[] encoded) {
    ByteBuffer bytes = ByteBuffer.wrap(encoded);
    long waitNumber = bytes.getLong();
    int[] helpers = new int[bytes.getInt()];
    int count = bytes.getInt();
    Arrays.setAll(helpers, _ -> bytes.getInt());
    List<Traffic> traffic = Stream.generate(() -> traffic(bytes)).limit(count).toList();
    return new Standing(waitNumber, helpers, traffic, UTF_8.decode(bytes).toString());
  }

  private static Traffic traffic(ByteBuffer bytes) {
    return new Traffic(
        bytes.getLong(), bytes.getInt(), bytes.getInt(), bytes.getInt(), bytes.get() == 1);
  }
}
