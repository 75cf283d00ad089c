package dev.tartan.spark.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.internal.remote.Station;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins one rank to all others: through memory to those in its JVM, and over the {@link Network} to
 * the rest. Each rank hands its {@link #card} to all, and then connects.
 */
final class Mesh implements AutoCloseable {
  /** The stations of this JVM, by the name on their cards. */
  private static final Map<String, Station> HERE = new ConcurrentHashMap<>();

  private final int rank;
  private final Secret secret;
  private final Station station;
  private final String jvm;
  private final String name = UUID.randomUUID().toString();
  private final Map<Integer, Station> neighbors = new HashMap<>();
  private @Nullable Network network;
  private String address = "- 0";
  private int node;

  /** Takes a name that the ranks which are to share memory have in common. */
  Mesh(int rank, int size, String jvm, Secret secret, BooleanSupplier cancelled) {
    this.rank = rank;
    this.jvm = jvm;
    this.secret = secret;
    this.station = new Station(rank, size, this::send, cancelled);
    HERE.put(name, station);
  }

  Station station() {
    return station;
  }

  /** The lowest rank on this host. */
  int node() {
    return node;
  }

  void listen(InetAddress own) {
    network = new Network(rank, secret, station);
    address = own.getHostAddress() + " " + network.listen(own);
  }

  String card() {
    return address + " " + name + " " + jvm;
  }

  /** Takes all ranks' cards, and returns once all can be reached. Higher ranks call lower ones. */
  void connect(List<String> cards) {
    List<String[]> peers = cards.stream().map(card -> card.split(" ", 4)).toList();
    node = peers.stream().map(peer -> peer[0]).toList().indexOf(peers.get(rank)[0]);
    for (int other = 0; other < peers.size(); other++) {
      String[] peer = peers.get(other);
      if (peer[3].equals(jvm)) {
        Station neighbor = HERE.get(peer[2]);
        if (neighbor == null) {
          throw new IllegalStateException("rank " + other + " ended before it was reached");
        }
        neighbors.put(other, neighbor);
      } else if (other < rank) {
        InetAddress host = InetAddress.ofLiteral(peer[0]);
        requireNonNull(network).call(other, new InetSocketAddress(host, Integer.parseInt(peer[1])));
      }
    }
    int remote = cards.size() - neighbors.size();
    station.await(() -> remote == 0 || requireNonNull(network).connections() == remote);
  }

  private void send(int to, byte[] frame) {
    Station neighbor = neighbors.get(to);
    if (neighbor == null) {
      requireNonNull(network).send(to, frame);
    } else {
      neighbor.deliver(rank, frame);
    }
  }

  @Override
  public void close() {
    HERE.remove(name);
    neighbors.forEach(
        (other, neighbor) -> {
          if (other != rank) {
            neighbor.lose(rank, "its task ended");
          }
        });
    if (network != null) {
      network.close();
    }
  }
}
