package dev.mayfly.server.info;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import java.time.Instant;

/** The time, the version and the modules. */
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
    commands.container("module", "Mayfly loads no modules.");
    commands
        .add("module|list", 2, "", "Returns an empty list.", call -> call.reply().array(0))
        .flags(ADMIN, NOSCRIPT);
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
