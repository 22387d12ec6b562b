package dev.mayfly.bench.soak;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Templates;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Thousands of connections, visited in turn. Most answer a call. The others are left holding
 * something in the server under a name that is never used again, and are reset at the next visit.
 */
final class Crowd implements Workload, AutoCloseable {
  private static final int VISITS_PER_STEP = 10;
  private static final int ONE_STUCK_IN = 4;
  private static final Templates STUCK =
      new Templates(
          """
          {SUBSCRIBE|PSUBSCRIBE|SSUBSCRIBE} NAME
          {BLPOP NAME NAME|BZPOPMIN NAME|BLMOVE NAME NAME LEFT LEFT} {0|1|600}
          XREAD BLOCK 0 STREAMS NAME $
          WATCH NAME s:{1..4};MULTI;SET NAME {v*2000}
          HELLO 3 SETNAME NAME;CLIENT TRACKING ON {|NOLOOP|BCAST PREFIX NAME};MGET n:{1..3000} s:{1..4}
          WAIT 5 0
          *3;$3;SET;$1;s;$9000;{v*{1..8000}}
          """
              .replaceAll("\\bNAME\\b", "nothing:{1..999999999999}"));

  private final int port;
  private final @Nullable Socket[] sockets;
  private int visits;

  Crowd(int port, int size) {
    this.port = port;
    this.sockets = new Socket[size];
  }

  @Override
  public void start(RespClient primary, Crew crew) {
    Random random = new Random(0);
    try {
      for (int i = 0; i < sockets.length; i++) {
        visitNext(random);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Could not open the connections: " + e.getMessage(), e);
    }
    crew.hire(
        "crowd",
        port,
        25,
        (_, own) -> {
          for (int i = 0; i < VISITS_PER_STEP; i++) {
            visitNext(own);
          }
        });
  }

  @Override
  public void close() throws IOException {
    for (Socket socket : sockets) {
      if (socket != null) {
        socket.close();
      }
    }
  }

  private void visitNext(Random random) throws IOException {
    int place = visits++ % sockets.length;
    boolean isStuck = place % ONE_STUCK_IN == 0;
    Socket socket = sockets[place];
    if (socket != null && isStuck) {
      socket.close();
    }
    if (socket == null || isStuck) {
      socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setSoLinger(true, 0);
      socket.setSoTimeout((int) Patience.LIMIT.toMillis());
      sockets[place] = socket;
    }
    if (isStuck) {
      String lines = STUCK.draw(random) + ";";
      socket.getOutputStream().write(lines.replace(";", "\r\n").getBytes(US_ASCII));
    } else {
      String echo = new RespClient(socket).text("ECHO", visits);
      Fault.require(echo.equals(Integer.toString(visits)), "ECHO %d gave %s", visits, echo);
    }
  }
}
