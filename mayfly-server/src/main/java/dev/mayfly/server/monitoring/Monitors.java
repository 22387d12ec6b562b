package dev.mayfly.server.monitoring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.server.clients.ClientDescription;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.resp.RespWriter;
import dev.mayfly.server.text.Words;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * MONITOR. A command is shown while its locks are held, so the lines about one key are in the order
 * of the commands, whichever loops ran them. With no monitor, nothing here runs.
 */
public final class Monitors {
  private static final Excerpt EXCERPT = new Excerpt(1 << 16, 1 << 16);
  private static final Local<RunningScript> SCRIPT = new Local<>(_ -> new RunningScript());

  /** The script that has been shown already, ahead of its first command. */
  private static final class RunningScript {
    @Nullable Call shown;
  }

  private final class Monitor implements Session.Attachment {
    private final Session session;

    Monitor(Session session) {
      this.session = session;
      set(session, true);
    }

    @Override
    public void release() {
      set(session, false);
    }

    @Override
    public void describe(Map<String, Object> fields, StringBuilder flags) {
      flags.append('O');
    }
  }

  private final Core core;
  private final List<Session> monitors = new CopyOnWriteArrayList<>();
  private final Consumer<Call> hook = this::ran;

  private Monitors(Core core) {
    this.core = core;
  }

  public static void install(Core core) {
    core.commands()
        .group(Group.SERVER)
        .add("monitor", 1, "", "Shows every command as it is run.", new Monitors(core)::monitor)
        .flags(Flag.ADMIN, Flag.NOSCRIPT, Flag.LOADING, Flag.STALE);
  }

  private void monitor(Call call) {
    if (call.parent() != null) {
      throw CommandError.of("MONITOR isn't allowed for DENY BLOCKING client");
    }
    call.session().attach(Monitor.class, () -> new Monitor(call.session()));
    call.reply().ok();
  }

  private synchronized void set(Session session, boolean monitoring) {
    if (monitoring) {
      monitors.add(session);
    } else {
      monitors.remove(session);
    }
    core.afterCall.set(hook, !monitors.isEmpty());
  }

  private void ran(Call call) {
    if (call.command().has(Flag.ADMIN) || call.isRepeat() || !call.dispatcher().tally().isShown()) {
      return;
    }
    RunningScript script = call.local(SCRIPT);
    Call parent = call.parent();
    if (parent != null && parent.command().has(Flag.SKIP_MONITOR)) {
      if (!parent.equals(script.shown)) {
        script.shown = parent;
        show(parent, source(parent));
      }
      show(call, "lua");
    } else {
      if (!(call.equals(script.shown) && call.command().has(Flag.SKIP_MONITOR))) {
        show(call, source(call));
      }
      script.shown = null;
    }
  }

  private void show(Call call, String source) {
    Instant now = core.clock().instant();
    StringBuilder line =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "%d.%06d [%d %s]",
                now.getEpochSecond(),
                now.getNano() / 1000,
                call.database(),
                source));
    for (String word : EXCERPT.of(call.command(), call.args())) {
      line.append(' ').append(Words.quote(word.getBytes(ISO_8859_1)));
    }
    byte[] frame = RespWriter.encode(false, reply -> reply.status(line.toString()));
    monitors.forEach(monitor -> monitor.send(frame));
  }

  private static String source(Call call) {
    SocketAddress address = call.session().link().remoteAddress();
    if (address instanceof UnixDomainSocketAddress unix) {
      return "unix:" + unix.getPath();
    }
    return address == null ? "local" : ClientDescription.address(address);
  }
}
