package dev.tartan.spark.internal;

import dev.tartan.comm.internal.remote.Station;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** One rank's TCP connections to the ranks of other JVMs. */
final class Network implements AutoCloseable {
  private static final int LARGEST_FRAME = 64 << 20;
  private static final int LARGEST_READ = 1 << 20;
  private static final Duration LAST_WRITES = Duration.ofSeconds(10);

  private final int rank;
  private final Secret secret;
  private final Station station;
  private final Map<Integer, Channel> peers = new ConcurrentHashMap<>();
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("tartan-network", true), NioIoHandler.newFactory());
  private final ChannelGroup open = new DefaultChannelGroup(loop.next(), true);

  Network(int rank, Secret secret, Station station) {
    this.rank = rank;
    this.secret = secret;
    this.station = station;
  }

  /** Returns the port, which is open on this address alone until {@link #close}. */
  int listen(InetAddress address) {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(handshakeWith(Handshake.ANY_CALLER))
            .bind(address, 0);
    Channel listener = bound.syncUninterruptibly().channel();
    open.add(listener);
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /** Starts to connect. A failure is the station's. */
  void call(int peer, InetSocketAddress address) {
    ChannelFutureListener watch =
        attempt -> {
          if (!attempt.isSuccess()) {
            station.lose(peer, "cannot connect to " + address + ": " + attempt.cause());
          } else if (!peers.containsKey(peer)) {
            var _ = attempt.channel().closeFuture().addListener(_ -> loseIfRefused(peer, address));
          }
        };
    var _ =
        new Bootstrap()
            .group(loop)
            .channel(NioSocketChannel.class)
            .handler(handshakeWith(peer))
            .connect(address)
            .addListener(watch);
  }

  private void loseIfRefused(int peer, InetSocketAddress address) {
    if (!peers.containsKey(peer)) {
      station.lose(peer, "the handshake with " + address + " failed");
    }
  }

  private ChannelInitializer<Channel> handshakeWith(int called) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        open.add(channel);
        // Reads grow only as they are filled, which a stranger's second one cannot be.
        int first = Handshake.ANSWER_BYTES;
        channel
            .config()
            .setRecvByteBufAllocator(
                new AdaptiveRecvByteBufAllocator(first, 2 * first, LARGEST_READ));
        channel.pipeline().addLast(new Handshake(secret, rank, called, Network.this::admit));
      }
    };
  }

  private void admit(Channel channel, int peer) {
    channel
        .pipeline()
        .addLast(
            new LengthFieldBasedFrameDecoder(LARGEST_FRAME, 0, Integer.BYTES, 0, Integer.BYTES),
            new LengthFieldPrepender(Integer.BYTES),
            new Frames(peer));
    peers.put(peer, channel);
  }

  int connections() {
    return peers.size();
  }

  void send(int peer, byte[] frame) {
    Channel channel = Objects.requireNonNull(peers.get(peer));
    var _ =
        channel
            .writeAndFlush(Unpooled.wrappedBuffer(frame))
            .addListener(ChannelFutureListener.FIRE_EXCEPTION_ON_FAILURE);
  }

  /** Sends what is queued, and closes the port and all connections. */
  @Override
  public void close() {
    long deadline = System.nanoTime() + LAST_WRITES.toNanos();
    // Past the framing, so that nothing is added.
    List<ChannelFuture> flushes =
        peers.values().stream()
            .map(channel -> channel.pipeline().firstContext())
            .filter(Objects::nonNull)
            .map(first -> first.writeAndFlush(Unpooled.EMPTY_BUFFER))
            .toList();
    for (ChannelFuture flush : flushes) {
      flush.awaitUninterruptibly(Math.max(1, deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
    }
    // A loop that is shut down at once may leave its channels open.
    open.close().awaitUninterruptibly();
    var _ = loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private final class Frames extends SimpleChannelInboundHandler<ByteBuf> {
    private final int peer;

    Frames(int peer) {
      this.peer = peer;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
      station.deliver(peer, ByteBufUtil.getBytes(frame));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      station.lose(peer, "its connection was closed");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      station.lose(peer, cause.toString());
    }
  }
}
