package dev.mayfly.server.tracking;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.clients.ClientCommands;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.tracking.Tracker.Mode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The subcommands of CLIENT that control tracking. */
public final class TrackingCommands {
  /** Each is compared with all the others, and with every key that changes. */
  private static final int MAX_PREFIXES = 10_000;

  /** The options of one CLIENT TRACKING. */
  private static final class Request {
    final Set<Mode> modes = EnumSet.noneOf(Mode.class);
    final List<Slice> prefixes = new ArrayList<>();
    boolean noLoop;
    long redirectId;

    Request(Call call) {
      for (int index = 3; index < call.argc(); index++) {
        Slice word = call.arg(index);
        if (word.is("REDIRECT") && index + 1 < call.argc()) {
          readRedirect(call, ++index);
        } else if (word.is("PREFIX") && index + 1 < call.argc()) {
          prefixes.add(call.arg(++index).copy());
        } else if (word.is("NOLOOP")) {
          noLoop = true;
        } else if (word.is("BCAST") || word.is("OPTIN") || word.is("OPTOUT")) {
          modes.add(Mode.valueOf(word.toString().toUpperCase(Locale.ROOT)));
        } else {
          throw CommandError.syntax();
        }
      }
    }

    private void readRedirect(Call call, int index) {
      refuseIf(redirectId != 0, "A client can only redirect to a single other client");
      redirectId = call.longArg(index);
      refuseIf(
          call.core().sessions().byId(redirectId) == null,
          "The client ID you want redirect to does not exist");
    }
  }

  private TrackingCommands() {}

  public static void install(Core core) {
    Tracking tracking = new Tracking(core);
    ClientCommands.declare(
        core,
        "tracking",
        -3,
        "ON|OFF [REDIRECT id] [PREFIX prefix ...] [BCAST] [OPTIN | OPTOUT] [NOLOOP]",
        "Asks to be told when keys change, expire or are evicted.",
        call -> track(call, tracking));
    ClientCommands.declare(
            core,
            "caching",
            3,
            "YES | NO",
            "Opts the next command in to tracking, or out.",
            TrackingCommands::caching)
        .flags(Flag.ALLOW_BUSY);
    ClientCommands.declare(
            core,
            "getredir",
            2,
            "",
            "Returns the id of the client that gets the invalidations.",
            call -> call.reply().integer(redirectOf(trackerOf(call))))
        .flags(Flag.ALLOW_BUSY);
    ClientCommands.declare(
        core,
        "trackinginfo",
        2,
        "",
        "Describes the connection's tracking.",
        TrackingCommands::describe);
  }

  private static @Nullable Tracker trackerOf(Call call) {
    return call.session().attachment(Tracker.class);
  }

  private static long redirectOf(@Nullable Tracker tracker) {
    return tracker == null ? -1 : tracker.redirectId;
  }

  private static void track(Call call, Tracking tracking) {
    Request request = new Request(call);
    if (ClientCommands.choice(call.arg(2), "ON", "OFF")) {
      Mode mode = check(request, trackerOf(call));
      Tracker tracker =
          call.session()
              .attach(
                  Tracker.class,
                  () -> new Tracker(tracking, call.core().sessions(), call.session()));
      tracker.mode = mode;
      tracker.noLoop = request.noLoop;
      tracker.redirectId = request.redirectId;
      tracker.redirectBroken = false;
      tracker.addPrefixes(request.prefixes);
      tracking.add(tracker);
    } else {
      call.session().detach(Tracker.class);
    }
    call.reply().ok();
  }

  private static Mode check(Request request, @Nullable Tracker current) {
    boolean broadcasts = request.modes.contains(Mode.BCAST);
    refuseIf(
        !broadcasts && !request.prefixes.isEmpty(),
        "PREFIX option requires BCAST mode to be enabled");
    refuseIf(
        current != null && broadcasts != (current.mode == Mode.BCAST),
        cannotSwitch("BCAST mode on/off"));
    refuseIf(
        request.modes.size() > 1,
        broadcasts
            ? "OPTIN and OPTOUT are not compatible with BCAST"
            : "You can't specify both OPTIN mode and OPTOUT mode");
    Mode mode = request.modes.stream().findAny().orElse(Mode.ALL);
    refuseIf(
        current != null && current.mode != mode && current.mode != Mode.ALL && mode != Mode.ALL,
        cannotSwitch("OPTIN/OPTOUT mode"));
    refuseIf(
        request.prefixes.size() + (current == null ? 0 : current.prefixes.size()) > MAX_PREFIXES,
        "A client may track at most " + MAX_PREFIXES + " prefixes");
    for (int i = 0; i < request.prefixes.size(); i++) {
      Slice prefix = request.prefixes.get(i);
      refuseOverlap(prefix, current == null ? List.of() : current.prefixes, "an existing");
      refuseOverlap(
          prefix, request.prefixes.subList(i + 1, request.prefixes.size()), "another provided");
    }
    if (broadcasts && request.prefixes.isEmpty()) {
      request.prefixes.add(Slice.of(""));
    }
    return mode;
  }

  private static String cannotSwitch(String what) {
    return "You can't switch "
        + what
        + " before disabling tracking for this client, and then re-enabling it with a different mode.";
  }

  private static void refuseOverlap(Slice prefix, List<Slice> others, String which) {
    for (Slice other : others) {
      if (prefix.startsWith(other) || other.startsWith(prefix)) {
        throw CommandError.of(
            "Prefix '"
                + prefix
                + "' overlaps with "
                + which
                + " prefix '"
                + other
                + "'. Prefixes for a single client must not overlap.");
      }
    }
  }

  private static void refuseIf(boolean wrong, String problem) {
    if (wrong) {
      throw CommandError.of(problem);
    }
  }

  private static void caching(Call call) {
    Tracker tracker = trackerOf(call);
    if (tracker == null) {
      throw CommandError.of(
          "CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled");
    }
    boolean yes = ClientCommands.choice(call.arg(2), "YES", "NO");
    Mode needed = yes ? Mode.OPTIN : Mode.OPTOUT;
    refuseIf(
        tracker.mode != needed,
        "CLIENT CACHING "
            + (yes ? "YES" : "NO")
            + " is only valid when tracking is enabled in "
            + needed
            + " mode.");
    tracker.excepted = true;
    call.reply().ok();
  }

  private static void describe(Call call) {
    Tracker tracker = trackerOf(call);
    List<String> flags = tracker == null ? List.of("off") : flagsOf(tracker);
    List<Slice> prefixes =
        tracker == null ? List.of() : tracker.prefixes.stream().sorted().toList();
    Reply reply = call.reply();
    reply.map(3);
    reply.bulk("flags");
    reply.set(flags.size());
    flags.forEach(reply::bulk);
    reply.bulk("redirect");
    reply.integer(redirectOf(tracker));
    reply.bulk("prefixes");
    reply.array(prefixes.size());
    prefixes.forEach(reply::bulk);
  }

  private static List<String> flagsOf(Tracker tracker) {
    List<String> flags = new ArrayList<>(List.of("on"));
    if (tracker.mode != Mode.ALL) {
      flags.add(tracker.mode.name().toLowerCase(Locale.ROOT));
    }
    if (tracker.excepted && tracker.mode != Mode.ALL) {
      flags.add(tracker.mode == Mode.OPTIN ? "caching-yes" : "caching-no");
    }
    if (tracker.noLoop) {
      flags.add("noloop");
    }
    if (tracker.redirectBroken) {
      flags.add("broken_redirect");
    }
    return flags;
  }
}
