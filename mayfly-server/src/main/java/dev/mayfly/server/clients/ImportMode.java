package dev.mayfly.server.clients;

import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;

/**
 * For a tool that copies another server's stream of changes into this one. That stream says when
 * each key ends, so the tool sees dead keys, and the server removes none by itself.
 */
public final class ImportMode {
  private ImportMode() {}

  public static void install(Core core) {
    core.config().watch(Settings.IMPORT_MODE, core::setImporting);
    ClientCommands.declare(
        core,
        "import-source",
        3,
        "ON | OFF",
        "Lets the connection see dead keys, in import mode.",
        ImportMode::importSource);
  }

  private static void importSource(Call call) {
    if (!call.core().isImporting() && !call.arg(2).is("OFF")) {
      throw CommandError.of("Server is not in import mode");
    }
    call.session().importSource = ClientCommands.choice(call.arg(2), "ON", "OFF");
    call.reply().ok();
  }
}
