package dev.mayfly.server.net;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketProtocolFamily;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** The listening sockets, which all live on one loop. */
@SuppressWarnings("FutureReturnValueIgnored") // the loop finishes each close before it stops
final class Listeners {
  private final Config config;
  private final Transport transport;
  private final Loop loop;
  private final List<Channel> open = new ArrayList<>();

  Listeners(Config config, Transport transport, Loop loop) {
    this.config = config;
    this.transport = transport;
    this.loop = loop;
  }

  /** Listens on each address of {@code bind}, and returns the port, which for 0 is a free one. */
  int listenOnTcp(int wantedPort, Supplier<ChannelHandler> acceptors) throws IOException {
    List<String> addresses = config.get(Settings.BIND);
    int port = wantedPort;
    boolean onAny = false;
    boolean onAll = false;
    // Netty's IPv6 wildcard takes IPv4 too, so it goes first and stands for both.
    for (String address :
        addresses.stream()
            .sorted(Comparator.comparing(each -> !host(each).equals("::")))
            .toList()) {
      if (onAll && host(address).equals("0.0.0.0")) {
        continue;
      }
      try {
        InetSocketAddress bound = listenOnHost(host(address), port, acceptors.get());
        port = bound.getPort();
        onAny = true;
        onAll |= bound.getAddress().isAnyLocalAddress();
      } catch (IOException unavailable) {
        if (!address.startsWith("-")
            || String.valueOf(unavailable.getMessage()).contains("in use")) {
          throw unavailable;
        }
      }
    }
    if (!onAny) {
      throw new BindException("None of the addresses " + addresses + " is available");
    }
    return port;
  }

  void listenOnUnixSocket(ChannelHandler acceptor) throws IOException {
    Path path = UnixSocket.vacate(config);
    bind(transport::newUnixListener, transport.unixAddress(path), path.toString(), acceptor);
    UnixSocket.setAccess(path, config);
  }

  void close() {
    open.forEach(Channel::close);
  }

  private static String host(String address) {
    String host = address.replaceFirst("^-", "");
    return host.equals("*") ? "0.0.0.0" : host.equals("::*") ? "::" : host;
  }

  private InetSocketAddress listenOnHost(String host, int port, ChannelHandler acceptor)
      throws IOException {
    InetAddress address = InetAddress.getByName(host);
    Supplier<Channel> listeners =
        () -> {
          Channel listener =
              transport.newListener(
                  address instanceof Inet4Address
                      ? SocketProtocolFamily.INET
                      : SocketProtocolFamily.INET6);
          listener.config().setOption(ChannelOption.SO_REUSEADDR, true);
          return listener;
        };
    return (InetSocketAddress)
        bind(listeners, new InetSocketAddress(address, port), host + ":" + port, acceptor);
  }

  private SocketAddress bind(
      Supplier<Channel> listeners, SocketAddress address, String name, ChannelHandler acceptor)
      throws IOException {
    Throwable failure;
    try {
      Channel listener = listeners.get();
      listener.config().setOption(ChannelOption.SO_BACKLOG, config.get(Settings.TCP_BACKLOG));
      listener.pipeline().addLast(acceptor);
      loop.register(listener).syncUninterruptibly();
      ChannelFuture binding = listener.bind(address).awaitUninterruptibly();
      if (binding.isSuccess()) {
        open.add(listener);
        return listener.localAddress();
      }
      listener.close();
      failure = binding.cause();
    } catch (RuntimeException unsupportedFamily) {
      failure = unsupportedFamily;
    }
    throw new IOException("Could not listen on " + name + ": " + failure.getMessage(), failure);
  }
}
