package dev.mayfly.server.info;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.NO_MULTI;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import java.time.Instant;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** The time, the version, stopping, and what cluster-aware clients ask of any server. */
public final class ServerCommands {
  private static final Set<String> SHUTDOWN_OPTIONS = Set.of("NOSAVE", "SAVE", "NOW", "FORCE", "SAFE", "FAILOVER", "ABORT");

  private ServerCommands() {}

  public static void install(Core core) {
    Declarer commands = core.commands().group(Group.SERVER);
    commands.add("time", 1, "", "Returns the server's time, in seconds and microseconds.", ServerCommands::time).flags(LOADING, STALE, FAST);
    commands.add("lolwut", -1, "", "Returns the version.", call -> call.reply().verbatim("txt", "Mayfly ver. " + InfoCommand.MAYFLY_VERSION + "\n"))
        .flags(READONLY, FAST);
    commands.add("shutdown", -1, "[NOSAVE | SAVE] [NOW] [FORCE] [ABORT]", "Stops the server.", ServerCommands::shutdown)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY);
    for (String name : new String[] {"readonly", "readwrite"}) {
      commands.add(name, 1, "", "Answers OK: it matters only in a cluster.", call -> call.reply().ok())
          .flags(LOADING, STALE, FAST).categories(Category.CONNECTION);
    }
  }

  private static void time(Call call) {
    // Time stands still within a transaction or script.
    Instant now =
        call.parent() == null
            ? call.core().clock().instant()
            : Instant.ofEpochMilli(call.nowMillis());
    call.reply().array(2);
    call.reply().bulk(now.getEpochSecond());
    call.reply().bulk(now.getNano() / 1000);
  }

  private static void shutdown(Call call) {
    Set<String> options = new HashSet<>();
    for (int index = 1; index < call.argc(); index++) {
      options.add(call.arg(index).toString().toUpperCase(Locale.ROOT));
    }
    boolean contradictory = (options.contains("ABORT") && options.size() > 1) || options.containsAll(Set.of("SAVE", "NOSAVE"));
    if (contradictory || !SHUTDOWN_OPTIONS.containsAll(options)) {
      throw CommandError.syntax();
    }
    if (options.contains("ABORT")) {
      throw CommandError.of("No shutdown in progress.");
    }
    call.session().suspend(); // the answer is the end of the connection
    call.core().shutdown().complete(true);
  }
}
