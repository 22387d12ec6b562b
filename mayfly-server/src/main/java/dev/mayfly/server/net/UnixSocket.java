package dev.mayfly.server.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.config.Types;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import org.jspecify.annotations.Nullable;

/** The Unix socket's settings and its file. Netty removes the file when the listener closes. */
public final class UnixSocket {
  public static final Setting<String> UNIXSOCKET =
      Setting.of("unixsocket", Types.text(), "", "The path of a Unix socket to listen on.")
          .immutable();

  public static final Setting<Integer> UNIXSOCKETPERM =
      Setting.of(
              "unixsocketperm",
              Types.word("octal, 0 to 777", UnixSocket::parseMode, Integer::toOctalString),
              0,
              "The socket's permissions. 0 leaves them to the umask.")
          .immutable();

  public static final Setting<String> UNIXSOCKETGROUP =
      Setting.of("unixsocketgroup", Types.text(), "", "The group that owns the socket.")
          .immutable();

  /** What fits on both Linux and macOS. Netty would cut a longer path short. */
  private static final int MAX_PATH_BYTES = 103;

  private UnixSocket() {}

  static boolean isWanted(Config config) {
    return !config.get(UNIXSOCKET).isEmpty();
  }

  /**
   * Returns the socket's path, cleared of a socket that an earlier server left, but of no other
   * file.
   */
  static Path vacate(Config config) throws IOException {
    Path path = config.get(Settings.DIR).resolve(config.get(UNIXSOCKET));
    if (path.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
      throw new IOException("unixsocket " + path + " is longer than " + MAX_PATH_BYTES + " bytes");
    }
    if (Files.exists(path) && !Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
      throw new IOException("unixsocket " + path + " exists and is not a socket");
    }
    Files.deleteIfExists(path);
    return path;
  }

  static void setAccess(Path path, Config config) throws IOException {
    String group = config.get(UNIXSOCKETGROUP);
    if (!group.isEmpty()) {
      try {
        Files.getFileAttributeView(path, PosixFileAttributeView.class)
            .setGroup(
                path.getFileSystem()
                    .getUserPrincipalLookupService()
                    .lookupPrincipalByGroupName(group));
      } catch (IOException e) {
        throw new IOException(
            "Could not give " + path + " to unixsocketgroup " + group + ": " + e, e);
      }
    }
    if (config.get(UNIXSOCKETPERM) != 0) {
      Files.setAttribute(path, "unix:mode", config.get(UNIXSOCKETPERM));
    }
  }

  /**
   * The address to show for one end of an accepted channel. A Unix client has none of its own, and
   * would pass for a caller inside the process, so it goes by the socket's path.
   */
  static @Nullable SocketAddress nameOf(@Nullable SocketAddress end, Channel channel) {
    SocketAddress listener = channel.parent().localAddress();
    return listener instanceof InetSocketAddress
        ? end
        : UnixDomainSocketAddress.of(listener.toString());
  }

  private static int parseMode(String word) {
    if (!word.matches("0*[0-7]{1,3}")) {
      throw new ConfigException("argument must be an octal number between 0 and 777 inclusive");
    }
    return Integer.parseInt(word, 8);
  }
}
