package dev.mayfly.server.core;

import dev.mayfly.server.resp.Args;

/** Hears of a connection's calls whose request or reply reaches {@link Core#largeCallBytes}. */
public interface SizeListener {
  void large(Session session, Command command, Args args, long requestBytes, long replyBytes);
}
