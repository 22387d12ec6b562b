package dev.mayfly.server.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.tls.Tls;
import dev.mayfly.server.tls.TlsSettings;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The event loops, and the listeners that deal new connections out to them. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Network implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Network.class);
  private static final String PROTECTED_MODE =
      "DENIED Running in protected mode because protected mode is enabled and no password is set for"
          + " the default user. In this mode connections are only accepted from the loopback"
          + " interface. To serve other hosts, set requirepass, or set protected-mode to no if the"
          + " network is trusted.";

  private final Core core;
  private final Transport transport = Transport.best();
  private final List<Loop> loops = new ArrayList<>();
  private final Listeners listeners;
  private final LongAdder accepted;
  private final LongAdder rejected;
  private int nextLoop;

  public Network(Core core) {
    this.core = core;
    accepted = core.stats().counter("total_connections_received");
    rejected = core.stats().counter("rejected_connections");
    ClientLimits limits = new ClientLimits(core);
    int count = core.config().get(Settings.THREADS);
    for (int number = 0; number < count; number++) {
      long shards = 0;
      for (int shard = number; shard < core.store().shardCount(); shard += count) {
        shards |= 1L << shard;
      }
      loops.add(new Loop(core, limits, transport, number, shards));
    }
    listeners = new Listeners(core.config(), transport, loops.getFirst());
    core.info()
        .add(
            "Server",
            (call, fields) ->
                fields.put("multiplexing_api", transport.name().toLowerCase(Locale.ROOT)));
  }

  /** Wakes the loop that takes care of a shard. */
  public void wakeCaretaker(int shard) {
    loops.get(shard % loops.size()).wake();
  }

  /** Starts the loops, and opens each kind of socket that the settings ask for. */
  public void start() throws IOException {
    loops.forEach(Loop::start);
    Config config = core.config();
    boolean hasAddresses = !config.get(Settings.BIND).isEmpty();
    int port = config.get(Settings.PORT);
    int tlsPort = config.get(TlsSettings.PORT);
    // Beside another kind of socket, port 0 must not open a way in that nobody asked for.
    if (hasAddresses && (port != 0 || (tlsPort == 0 && !UnixSocket.isWanted(config)))) {
      core.setPort(listeners.listenOnTcp(port, () -> new Acceptor(null)));
    }
    if (hasAddresses && tlsPort != 0) {
      listeners.listenOnTcp(tlsPort, () -> new Acceptor(core.service(Tls.class)));
    }
    if (UnixSocket.isWanted(config)) {
      listeners.listenOnUnixSocket(new Acceptor(null));
    }
  }

  /** Closes every socket, and returns when the loops have stopped. */
  @Override
  public void close() {
    listeners.close();
    loops.forEach(Loop::stop);
    boolean interrupted = false;
    for (int joined = 0; joined < loops.size(); ) {
      try {
        loops.get(joined).join();
        joined++;
      } catch (InterruptedException e) {
        interrupted = true; // the memory cannot be unmapped while a loop still runs
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs on the first loop. */
  private final class Acceptor extends ChannelInboundHandlerAdapter {
    private final @Nullable Tls tls;

    Acceptor(@Nullable Tls tls) {
      this.tls = tls;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      Channel channel = (Channel) message;
      if (core.sessions().count() >= core.config().get(Settings.MAXCLIENTS)) {
        // A full server spends no handshake on saying so.
        refuse(channel, tls == null ? "-ERR max number of clients reached\r\n" : "");
      } else if (isProtectedFrom(channel)) {
        secure(channel);
        refuse(channel, "-" + PROTECTED_MODE + "\r\n");
      } else {
        accepted.increment();
        configure(channel);
        secure(channel);
        nextLoop = (nextLoop + 1) % loops.size();
        loops.get(nextLoop).adopt(channel);
      }
    }

    /** Out of file descriptors, most likely; trying again at once would only spin. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      LOG.warn("Could not accept a connection: {}", cause.toString());
      context.channel().config().setAutoRead(false);
      context
          .executor()
          .schedule(() -> context.channel().config().setAutoRead(true), 100, TimeUnit.MILLISECONDS);
    }

    private boolean isProtectedFrom(Channel channel) {
      return core.config().get(Settings.PROTECTED_MODE)
          && !core.sessions().defaultUser().needsPassword()
          && channel.remoteAddress() instanceof InetSocketAddress remote
          && !remote.getAddress().isLoopbackAddress();
    }

    private void configure(Channel channel) {
      channel.config().setAllocator(Buffers.POOL);
      // A client may close its sending side and still read the replies.
      channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);

      if (channel instanceof SocketChannel) {
        configureTcp(channel);
      }
    }

    private void configureTcp(Channel channel) {
      channel.config().setOption(ChannelOption.TCP_NODELAY, true);
      int keepAliveSeconds = core.config().get(Settings.TCP_KEEPALIVE);
      if (keepAliveSeconds > 0) {
        transport.keepAlive(channel, keepAliveSeconds);
      }
    }

    private void secure(Channel channel) {
      if (tls != null) {
        TlsLayer.addTo(channel, tls);
      }
    }

    private void refuse(Channel channel, String reply) {
      rejected.increment();
      loops.getFirst().register(channel);
      channel
          .writeAndFlush(Unpooled.copiedBuffer(reply, US_ASCII))
          .addListener(ChannelFutureListener.CLOSE);
    }
  }
}
