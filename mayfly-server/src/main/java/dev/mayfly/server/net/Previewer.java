package dev.mayfly.server.net;

import dev.mayfly.engine.Prefetcher;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.ProtocolException;
import dev.mayfly.server.resp.RequestParser;
import java.util.Arrays;
import java.util.Collection;

/**
 * Prefetches for clients that have each sent one short request, whose own batches would be too
 * small to overlap any cache misses. It reads copies, and leaves the requests where they are.
 */
final class Previewer {
  private static final int MIN_CLIENTS = 3;
  private static final int MAX_REQUEST_BYTES = 192;

  private final Core core;
  private final Prefetcher prefetcher;
  private final RequestParser parser = new RequestParser();
  private final Args[] requests = new Args[Pipeline.BATCH];
  private final byte[] window = new byte[Pipeline.BATCH * MAX_REQUEST_BYTES];

  Previewer(Core core) {
    this.core = core;
    this.prefetcher = new Prefetcher(core.store());
    Arrays.setAll(requests, index -> new Args());
  }

  void preview(Collection<Connection> connections) {
    if (connections.size() < MIN_CLIENTS) {
      return;
    }
    int count = 0;
    for (Connection connection : connections) {
      if (note(connection, count) && ++count == requests.length) {
        prefetcher.run();
        count = 0;
      }
    }
    prefetcher.run();
  }

  private boolean note(Connection connection, int place) {
    int start = place * MAX_REQUEST_BYTES;
    int end = start + connection.input().peek(window, start, MAX_REQUEST_BYTES);
    if (end == start || window[start] != '*' || !connection.session().authenticated) {
      return false;
    }
    Args args = requests[place];
    try {
      parser.rewind();
      return parser.parse(window, start, end, args) == end
          && core.commands().findAndPrefetch(args, connection.session().database, prefetcher)
              != null;
    } catch (ProtocolException malformed) {
      return false; // the client will be told when its turn comes
    }
  }
}
