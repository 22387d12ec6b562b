package dev.mayfly.server.net;

import dev.mayfly.server.core.Link;
import io.netty.channel.Channel;

/** A link that can be written to at the socket's own pace, as a replica's must be. */
public interface SocketLink extends Link {
  Channel channel();
}
