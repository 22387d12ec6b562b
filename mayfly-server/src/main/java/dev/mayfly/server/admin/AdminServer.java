package dev.mayfly.server.admin;

import dev.mayfly.server.doctor.Endpoint;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.flow.FlowControlHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The HTTP listener. It has threads of its own, so no visitor can hold up an event loop. */
public final class AdminServer implements AutoCloseable {
  static final int MAX_CONNECTIONS = 64;
  private static final int MAX_BODY_BYTES = 1024;
  private static final int IDLE_SECONDS = 90;

  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("mayfly-admin", true), NioIoHandler.newFactory());
  private final ExecutorService workers =
      Executors.newCachedThreadPool(new DefaultThreadFactory("mayfly-admin-worker", true));
  private final ChannelGroup connections = new DefaultChannelGroup(loop.next());
  private final InetSocketAddress address;

  /** Starts listening. {@code sessions} gives a new session that has not logged in. */
  public AdminServer(InetSocketAddress wanted, Supplier<Endpoint> sessions) {
    boolean loopbackOnly = !wanted.isUnresolved() && wanted.getAddress().isLoopbackAddress();
    var site = new Site(sessions, loopbackOnly);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.AUTO_READ, false)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel, site);
                  }
                })
            .bind(wanted)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      String where = wanted.getHostString() + ":" + wanted.getPort();
      String why = wanted.isUnresolved() ? "no such host" : bound.cause().getMessage();
      throw new UncheckedIOException(
          "cannot open the admin port " + where + ": " + why, new IOException(bound.cause()));
    }
    address = (InetSocketAddress) bound.channel().localAddress();
  }

  public int port() {
    return address.getPort();
  }

  /** Returns when no visitor's command is running any more. */
  @Override
  public void close() {
    workers.shutdownNow();
    workers.close();
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private void accept(Channel channel, Site site) {
    if (connections.size() >= MAX_CONNECTIONS) {
      var _ = channel.close();
      return;
    }
    connections.add(channel);
    channel
        .pipeline()
        .addLast(
            // Idle means "was sent no response", which also ends a request that trickles in.
            new IdleStateHandler(0, IDLE_SECONDS, 0),
            new HttpServerCodec(),
            new HttpObjectAggregator(MAX_BODY_BYTES, true),
            new FlowControlHandler(),
            new HttpServerKeepAliveHandler(),
            new Visit(site, workers));
  }
}
