package dev.mayfly.server.net;

import dev.mayfly.engine.Prefetcher;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Session.Replies;
import dev.mayfly.server.core.SizeListener;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.ProtocolException;
import dev.mayfly.server.resp.RequestParser;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Runs what a connection has sent, in batches: parse them all, prefetch all their keys, then
 * execute. It holds the buffers for that, which one loop's connections take turns to use.
 */
final class Pipeline {
  static final byte[] NO_WINDOW = {};

  /** What more requests would touch no longer fits in the first-level cache. */
  static final int BATCH = 32;

  private final Core core;
  private final Dispatcher dispatcher;
  private final Prefetcher prefetcher;
  private final Output output = new Output();
  private final Output muted = new Output();
  private final Args[] requests = new Args[BATCH];
  private final @Nullable Command[] commands = new Command[BATCH];
  private final int[] ends = new int[BATCH];
  private byte[] spareWindow = NO_WINDOW;
  private boolean lentLargeWindow;

  Pipeline(Core core) {
    this.core = core;
    this.dispatcher = new Dispatcher(core);
    this.prefetcher = new Prefetcher(core.store());
    Arrays.setAll(requests, index -> new Args());
  }

  Dispatcher dispatcher() {
    return dispatcher;
  }

  /** Says whether all that could run has run; if not, a request must be tried again. */
  boolean serve(Connection connection) {
    Session session = connection.session();
    Input input = connection.input();
    output.begin(connection);
    try {
      boolean mayRun = !session.isSuspended(); // read first: a reply is mailed before this clears
      deliverMail(session);
      return !mayRun || runAll(session, input, connection.parser());
    } catch (ProtocolException malformed) {
      CommandError error = CommandError.of(String.valueOf(malformed.getMessage()));
      dispatcher.tally().countRejected(null, error);
      output.error(error.text());
      session.closeAfterReply = true;
      return true;
    } finally {
      if (session.isKilled()) {
        Arrays.stream(requests).forEach(Args::release); // it may have been dropped for their size
      }
      output.send();
      output.begin(null);
      byte[] window = input.giveBack();
      if (window != null && window.length > spareWindow.length) {
        spareWindow = window;
      }
    }
  }

  byte[] lendWindow(int bytes) {
    lentLargeWindow |= bytes > Input.WINDOW_BYTES;
    if (spareWindow.length < bytes) {
      try {
        return new byte[bytes];
      } catch (OutOfMemoryError tooLarge) {
        throw new ProtocolException("request too large for the Java heap");
      }
    }
    byte[] window = spareWindow;
    spareWindow = NO_WINDOW;
    return window;
  }

  /** Lets go of a large window, unless large requests are still coming. */
  void trim() {
    if (!lentLargeWindow) {
      spareWindow = spareWindow.length > Input.WINDOW_BYTES ? NO_WINDOW : spareWindow;
      // They may point into a window that went with its connection.
      Arrays.stream(requests).forEach(Args::release);
    }
    lentLargeWindow = false;
  }

  private boolean runAll(Session session, Input input, RequestParser parser) {
    while (isServable(session) && input.fill(parser.neededBytes(), this)) {
      parser.setLimits(core.config().get(Settings.PROTO_MAX_BULK_LEN), session.authenticated);
      // AUTH lifts the parser's limits, so until then each request runs before the next is parsed.
      int count = parse(input, parser, session.authenticated ? BATCH : 1, session.database);
      if (count > 0) {
        prefetcher.run();
        session.lastActiveMillis = dispatcher.beginBatch();
        int done;
        try {
          dispatcher.keepLocks();
          done = run(session, count, input.start);
        } finally {
          dispatcher.endBatch();
        }
        if (done > 0) {
          input.start = ends[done - 1];
        }
        if (done < count) {
          parser.rewind();
          return !isServable(session);
        }
      }
    }
    return true;
  }

  private int parse(Input input, RequestParser parser, int limit, int database) {
    int count = 0;
    for (int at = input.start; count < limit && at < input.end; count++) {
      Args args = requests[count];
      try {
        at = parser.parse(input.window, at, input.end, args);
      } catch (ProtocolException malformed) {
        if (count == 0) {
          throw malformed;
        }
        break; // the requests before it run first, and then it is met again
      }
      if (count > 0 && args.isOversized()) {
        // It will be the first of the next batch, so that only one of the requests stays large.
        args.release();
        parser.rewind();
        break;
      }
      if (at == RequestParser.INCOMPLETE) {
        break;
      }
      commands[count] = core.commands().findAndPrefetch(args, database, prefetcher);
      ends[count] = at;
    }
    return count;
  }

  /** Returns how many of the requests are done with. */
  private int run(Session session, int count, int start) {
    long largeBytes = core.largeCallBytes();
    for (int i = 0; i < count; i++) {
      Args args = requests[i];
      if (commands[i] == null && (args.count() == 0 || isHttp(session, args))) {
        if (!isServable(session)) {
          return i + 1;
        }
        continue;
      }
      Replies replies = session.replies;
      Output reply = replies == Replies.ON ? output : muted;
      reply.setResp3(session.resp3);
      long replyStart = reply.position();
      if (!dispatcher.dispatch(session, commands[i], args, reply)) {
        return i;
      }
      long requestBytes = (long) ends[i] - (i == 0 ? start : ends[i - 1]);
      long replyBytes = reply.position() - replyStart;
      if (Math.max(requestBytes, replyBytes) >= largeBytes) {
        reportLarge(session, commands[i], args, requestBytes, replyBytes);
      }
      if (replies != Replies.ON) {
        afterMuted(session, replies);
      }
      boolean goesOn = isServable(session);
      if (session.hasMail() || output.isWorthSending()) {
        dispatcher.accessor().releaseKept();
        deliverMail(session);
        output.send();
      }
      if (!goesOn) {
        return i + 1;
      }
    }
    return count;
  }

  private void reportLarge(
      Session session, @Nullable Command command, Args args, long requestBytes, long replyBytes) {
    if (command != null) {
      for (SizeListener listener : core.sizeListeners.all()) {
        listener.large(session, command, args, requestBytes, replyBytes);
      }
    }
  }

  private void afterMuted(Session session, Replies before) {
    if (session.replies == Replies.ON) {
      output.raw(muted.take()); // the command that turns replies on gets its own
    } else if (before == Replies.SKIP && session.replies == Replies.SKIP) {
      session.replies = Replies.ON;
    }
    muted.begin(null);
  }

  /** A web page can make a browser post to this port, with commands in the body. */
  private static boolean isHttp(Session session, Args args) {
    if (args.get(0).is("POST") || args.get(0).is("HOST:")) {
      session.kill();
    }
    return session.isKilled();
  }

  private static boolean isServable(Session session) {
    return !session.isSuspended() && !session.closeAfterReply && !session.isKilled();
  }

  private void deliverMail(Session session) {
    for (byte[] frame = session.takeMail(); frame != null; frame = session.takeMail()) {
      output.raw(frame);
    }
  }
}
