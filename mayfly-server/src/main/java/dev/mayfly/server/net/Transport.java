package dev.mayfly.server.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerDomainSocketChannel;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Path;
import jdk.net.ExtendedSocketOptions;

/** The system's way of waiting for sockets. */
enum Transport {
  EPOLL,
  KQUEUE,
  NIO;

  static Transport best() {
    return Epoll.isAvailable() ? EPOLL : KQueue.isAvailable() ? KQUEUE : NIO;
  }

  IoHandlerFactory handlers() {
    return switch (this) {
      case EPOLL -> EpollIoHandler.newFactory();
      case KQUEUE -> KQueueIoHandler.newFactory();
      case NIO -> NioIoHandler.newFactory();
    };
  }

  ServerChannel newListener(SocketProtocolFamily family) {
    return switch (this) {
      case EPOLL -> new EpollServerSocketChannel(family);
      case KQUEUE -> new KQueueServerSocketChannel();
      case NIO -> new NioServerSocketChannel(SelectorProvider.provider(), family);
    };
  }

  ServerChannel newUnixListener() {
    return switch (this) {
      case EPOLL -> new EpollServerDomainSocketChannel();
      case KQUEUE -> new KQueueServerDomainSocketChannel();
      case NIO -> new NioServerDomainSocketChannel();
    };
  }

  SocketAddress unixAddress(Path path) {
    return this == NIO
        ? UnixDomainSocketAddress.of(path)
        : new DomainSocketAddress(path.toString());
  }

  void keepAlive(Channel channel, int idleSeconds) {
    channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
    if (this == EPOLL) {
      channel
          .config()
          .setOption(EpollChannelOption.TCP_KEEPIDLE, Math.min(idleSeconds, Short.MAX_VALUE));
      channel
          .config()
          .setOption(
              EpollChannelOption.TCP_KEEPINTVL, Math.clamp(idleSeconds / 3, 1, Short.MAX_VALUE));
      channel.config().setOption(EpollChannelOption.TCP_KEEPCNT, 3);
    } else if (this == NIO) {
      channel
          .config()
          .setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), idleSeconds);
    }
  }
}
