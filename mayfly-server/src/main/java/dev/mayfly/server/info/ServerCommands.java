package dev.mayfly.server.info;

import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import java.time.Instant;

/** The time and the version. */
public final class ServerCommands {
  private ServerCommands() {}

  public static void install(Core core) {
    Declarer commands = core.commands().group(Group.SERVER);
    commands
        .add(
            "time",
            1,
            "",
            "Returns the server's time, in seconds and microseconds.",
            ServerCommands::time)
        .flags(LOADING, STALE, FAST);
    commands
        .add(
            "lolwut",
            -1,
            "",
            "Returns the version.",
            call ->
                call.reply().verbatim("txt", "Mayfly ver. " + InfoCommand.MAYFLY_VERSION + "\n"))
        .flags(READONLY, FAST);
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
}
