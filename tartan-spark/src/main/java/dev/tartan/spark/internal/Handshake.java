package dev.tartan.spark.internal;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets both ends of a connection prove that they have the secret, or closes it. The listener sends
 * a nonce. The caller answers with its rank, a nonce of its own and a signature, and the listener
 * with another signature. Both cover the two nonces and ranks, so neither serves a second time.
 */
final class Handshake extends ByteToMessageDecoder {
  /** The longest message, and so about all that is read from a stranger. */
  static final int ANSWER_BYTES = Integer.BYTES + 2 * Secret.BYTES;

  static final int ANY_CALLER = -1;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Secret secret;
  private final int rank;
  private final int called;
  private final ObjIntConsumer<Channel> admit;
  private final byte[] own = Secret.nonce();
  private byte @Nullable [] challenge;
  private @Nullable Future<?> timeout;
  private boolean refused;

  /** Makes the end of {@code rank}, which has called another rank or listens for any caller. */
  Handshake(Secret secret, int rank, int called, ObjIntConsumer<Channel> admit) {
    this.secret = secret;
    this.rank = rank;
    this.called = called;
    this.admit = admit;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    timeout =
        context
            .executor()
            .schedule(() -> refuse(context), PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    if (called == ANY_CALLER) {
      send(context, Unpooled.wrappedBuffer(own));
    }
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (refused) {
      in.skipBytes(in.readableBytes());
    } else if (called == ANY_CALLER) {
      if (in.readableBytes() >= ANSWER_BYTES) {
        checkCaller(context, in.readInt(), take(in), take(in));
      }
    } else if (in.readableBytes() >= Secret.BYTES) {
      answerListener(context, take(in));
    }
  }

  private void checkCaller(ChannelHandlerContext context, int caller, byte[] nonce, byte[] proof) {
    if (MessageDigest.isEqual(proof, secret.sign(caller + " calls " + rank, own, nonce))) {
      send(context, Unpooled.wrappedBuffer(secret.sign(rank + " admits " + caller, own, nonce)));
      succeed(context, caller);
    } else {
      refuse(context);
    }
  }

  private void answerListener(ChannelHandlerContext context, byte[] said) {
    if (challenge == null) {
      challenge = said;
      byte[] proof = secret.sign(rank + " calls " + called, said, own);
      send(context, Unpooled.buffer().writeInt(rank).writeBytes(own).writeBytes(proof));
    } else if (MessageDigest.isEqual(
        said, secret.sign(called + " admits " + rank, challenge, own))) {
      succeed(context, called);
    } else {
      refuse(context);
    }
  }

  private void succeed(ChannelHandlerContext context, int peer) {
    if (timeout != null) {
      timeout.cancel(false);
    }
    admit.accept(context.channel(), peer);
    context.pipeline().remove(this);
  }

  private void refuse(ChannelHandlerContext context) {
    refused = true;
    var _ = context.close();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    refuse(context);
  }

  private static void send(ChannelHandlerContext context, ByteBuf bytes) {
    var _ = context.writeAndFlush(bytes);
  }

  private static byte[] take(ByteBuf in) {
    byte[] bytes = new byte[Secret.BYTES];
    in.readBytes(bytes);
    return bytes;
  }
}
