package dev.mayfly.server.core;

import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** What carries a session's requests and replies. Any thread may call these methods. */
public interface Link {
  /** Has the session's own thread look at its mail, and at whether it was resumed or killed. */
  void wake();

  /** Whether the client has closed its side, although its session may not have ended yet. */
  default boolean hasHungUp() {
    return false;
  }

  /** The client's address, or null for one in this process. */
  default @Nullable SocketAddress remoteAddress() {
    return null;
  }

  default @Nullable SocketAddress localAddress() {
    return null;
  }

  /** Bytes of requests that have arrived but not run. */
  default long inputBytes() {
    return 0;
  }

  /** Bytes of replies that the client has not taken. */
  default long outputBytes() {
    return 0;
  }

  default long bytesReceived() {
    return 0;
  }

  default long bytesSent() {
    return 0;
  }
}
