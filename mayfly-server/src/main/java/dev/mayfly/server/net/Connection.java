package dev.mayfly.server.net;

import dev.mayfly.server.config.OutputLimits;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.resp.RequestParser;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client's socket. Netty's callbacks only note what has happened; its {@link Loop} runs the
 * commands afterwards. It keeps reading however many replies are unread, since a client may write a
 * whole pipeline before it reads.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write or close ends in channelInactive
final class Connection extends ChannelInboundHandlerAdapter implements SocketLink {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final int MAX_UNAUTHENTICATED_OUTPUT_BYTES = 1 << 20;

  /** Holding back so much would cost more in cache misses than sending together saves. */
  private static final int SEND_AT_ONCE_BYTES = 16 * 1024;

  private final Core core;
  private final Loop loop;
  private final Channel channel;
  private final @Nullable SocketAddress remoteAddress;
  private final @Nullable SocketAddress localAddress;
  private final Session session;
  private final Input input = new Input();
  private final RequestParser parser = new RequestParser();
  private final AtomicBoolean queued = new AtomicBoolean();
  private boolean serving;
  private boolean unflushed;
  private volatile boolean inputEnded;
  private boolean closing;
  private boolean closed;
  private long bytesReceived;
  private long bytesSent;
  private long overSoftLimitSinceMillis;

  Connection(Core core, Loop loop, Channel channel) {
    this.core = core;
    this.loop = loop;
    this.channel = channel;
    this.remoteAddress = UnixSocket.nameOf(channel.remoteAddress(), channel);
    this.localAddress = UnixSocket.nameOf(channel.localAddress(), channel);
    this.session = core.sessions().open(this);
  }

  Session session() {
    return session;
  }

  Input input() {
    return input;
  }

  RequestParser parser() {
    return parser;
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    int count = bytes.readableBytes();
    if (closing || session.isKilled()) {
      bytes.release();
      return;
    }
    bytesReceived += count;
    input.add(bytes);
    loop.countReceived(count);
    if (input.bytes() > Input.WINDOW_BYTES || session.transaction != null) {
      loop.limits().checkInput(session, count);
    }
    wake();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      inputEnded = true;
      wake();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    inputEnded = true;
    closing |= input.bytes() == 0; // what was sent before the end still runs
    wake();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (!(cause instanceof IOException)) {
      LOG.warn("Closing client {}", session.id, cause);
    }
    channel.close();
  }

  @Override
  public void wake() {
    if (!queued.get() && queued.compareAndSet(false, true)) {
      loop.enqueue(this);
    }
  }

  @Override
  public boolean hasHungUp() {
    return inputEnded;
  }

  @Override
  public @Nullable SocketAddress remoteAddress() {
    return remoteAddress;
  }

  @Override
  public @Nullable SocketAddress localAddress() {
    return localAddress;
  }

  @Override
  public long inputBytes() {
    return input.bytes();
  }

  @Override
  public long outputBytes() {
    if (!channel.isActive()) {
      return 0;
    }
    return channel.isWritable()
        ? channel.config().getWriteBufferHighWaterMark() + 1 - channel.bytesBeforeUnwritable()
        : channel.config().getWriteBufferLowWaterMark() - 1 + channel.bytesBeforeWritable();
  }

  @Override
  public long bytesReceived() {
    return bytesReceived;
  }

  @Override
  public long bytesSent() {
    return bytesSent;
  }

  /**
   * Runs what has arrived, and says whether it is done; if not, it must be served again shortly.
   */
  boolean serve(Pipeline pipeline) {
    queued.set(false);
    if (serving) {
      return false; // its own long command is letting the others be served
    }
    serving = true;
    try {
      boolean done = closing || session.isKilled() || pipeline.serve(this);
      // A client that has gone cannot be given what it was blocked for.
      if (inputEnded && done) {
        session.closeAfterReply = true;
      }
      return done;
    } catch (RuntimeException | Error failure) {
      LOG.error(
          "Closing client {} after a failure in {}", session.id, session.lastCommand, failure);
      session.kill();
      return true;
    } finally {
      serving = false;
    }
  }

  /**
   * A buffer for replies, or null if there is no memory for one and the client has been dropped.
   */
  @Nullable ByteBuf allocate(int bytes) {
    try {
      return loop.buffers().take(bytes);
    } catch (OutOfMemoryError exhausted) {
      loop.limits().dropForMemory(session);
      return null;
    }
  }

  void write(List<ByteBuf> replies) {
    long count = 0;
    for (int i = 0; i < replies.size(); i++) {
      count += replies.get(i).readableBytes();
      channel.write(replies.get(i), channel.voidPromise());
    }
    bytesSent += count;
    loop.countSent(count);
    unflushed = true;
    if (count >= SEND_AT_ONCE_BYTES || !channel.isWritable()) {
      loop.flushEarly(this);
    }
    if (!channel.isWritable()) {
      enforceOutputLimit(0);
      loop.limits().noteGrowth(count);
    }
  }

  void flush() {
    if (unflushed) {
      unflushed = false;
      channel.flush();
    }
  }

  /** Sends the replies, and closes if that is due. */
  void finishTurn() {
    flush();
    if (serving || closed) {
      return;
    }
    if (session.isKilled()
        || !channel.isActive()
        || (session.closeAfterReply && outputBytes() == 0)) {
      close();
    } else if (session.closeAfterReply && !closing) {
      closing = true;
      input.release();
      session.detachAll();
      channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }
  }

  void close() {
    release();
    channel.close();
  }

  /** Lets go of all but the socket. */
  void release() {
    closed = true;
    closing = true;
    input.release();
    core.sessions().close(session);
    loop.forget(this);
  }

  /** Drops the client if its unread replies, with {@code moreBytes}, are past its limits. */
  void enforceOutputLimit(long moreBytes) {
    OutputLimits limits = core.config().get(Settings.CLIENT_OUTPUT_BUFFER_LIMIT);
    OutputLimits.Limit limit =
        session.role == Session.Role.REPLICA
            ? limits.replica()
            : session.subscribed ? limits.pubsub() : limits.normal();
    long bytes = outputBytes() + moreBytes;
    long nowMillis = core.clock().millis();
    if (limit.softBytes() == 0 || bytes < limit.softBytes()) {
      overSoftLimitSinceMillis = 0;
    } else if (overSoftLimitSinceMillis == 0) {
      overSoftLimitSinceMillis = nowMillis;
    }
    boolean overSoft =
        overSoftLimitSinceMillis != 0
            && (nowMillis - overSoftLimitSinceMillis) / 1000 > limit.softSeconds();
    boolean overUnauthenticated =
        bytes > MAX_UNAUTHENTICATED_OUTPUT_BYTES
            && !session.authenticated
            && core.sessions().needLogin();
    if (overSoft || overUnauthenticated || (limit.hardBytes() != 0 && bytes >= limit.hardBytes())) {
      loop.limits().dropForOutput(session);
    } else if (bytes > core.sessions().bufferLimitBytes() && !session.noEvict) {
      loop.limits().dropForMemory(session);
    }
  }

  /** To be called about once a second. */
  void checkTimeouts(long nowMillis) {
    long timeoutMillis = core.config().get(Settings.TIMEOUT) * 1000L;
    boolean waitsByRight =
        session.subscribed
            || session.isSuspended()
            || session.role != Session.Role.NORMAL
            || input.bytes() > 0;
    if (timeoutMillis > 0
        && !waitsByRight
        && nowMillis - session.lastActiveMillis > timeoutMillis) {
      session.kill();
    }
    if (overSoftLimitSinceMillis != 0) {
      enforceOutputLimit(0);
    }
  }
}
