package dev.mayfly.server.snapshot;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.ALL_SHARDS;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.NO_ASYNC_LOADING;
import static dev.mayfly.server.core.Flag.NO_MULTI;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import java.io.IOException;

/** The commands that write the snapshot file. */
public final class SaveCommands {

  private static final String IN_PROGRESS = "Background save already in progress";

  private final Core core;
  private final Snapshots snapshots;
  private final DumpFile file;

  private SaveCommands(Core core) {
    this.core = core;
    this.snapshots = core.provide(Snapshots.class, new Snapshots(core));
    this.file = core.provide(DumpFile.class, new DumpFile(core, snapshots));
  }

  public static void install(Core core) throws IOException {
    new SaveCommands(core).declare();
  }

  private void declare() throws IOException {
    Declarer commands = core.commands().group(Group.SERVER);
    commands
        .add("save", 1, "", "Writes the snapshot file while all clients wait.", this::save)
        .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, NO_MULTI, ALL_SHARDS);
    commands
        .add(
            "bgsave",
            -1,
            "[SCHEDULE | CANCEL]",
            "Writes the snapshot file in the background.",
            this::bgsave)
        .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, ALL_SHARDS);
    commands
        .add(
            "lastsave",
            1,
            "",
            "Returns when the snapshot file was last written.",
            call -> call.reply().integer(file.savedMillis() / 1000))
        .flags(LOADING, STALE, FAST)
        .categories(Category.ADMIN, Category.DANGEROUS);

    core.info().add("Persistence", (_, fields) -> fields.put("loading", file.isLoading() ? 1 : 0));
    core.info().add("Persistence", file::describe);
    core.ticks.add(file::tick);
    core.onFlushAll.add(file::refresh);
    core.onStart.add(this::started);
    core.onClose.add(this::close);
    file.claimIfInUse();
  }

  private void started() {
    file.markSaved();
    file.setSavesOnClose(true);
  }

  private void save(Call call) {
    if (file.isRunning()) {
      throw CommandError.of(IN_PROGRESS);
    }
    if (!file.saveNow(call.dispatcher())) {
      throw CommandError.of("The snapshot was not saved. Check logs.");
    }
    call.reply().ok();
  }

  private void bgsave(Call call) {
    boolean schedules = call.argc() == 2 && call.arg(1).is("SCHEDULE");
    if (call.argc() == 2 && call.arg(1).is("CANCEL")) {
      cancel(call);
    } else if (call.argc() > 1 && !schedules) {
      throw CommandError.syntax();
    } else if (file.isRunning()) {
      throw CommandError.of(IN_PROGRESS);
    } else if (call.parent() != null || snapshots.isBusy()) {
      file.schedule();
      call.reply().status("Background saving scheduled");
    } else if (file.start(call.dispatcher())) {
      call.reply().status("Background saving started");
    } else {
      throw CommandError.of("The snapshot was not started. Check logs.");
    }
  }

  private void cancel(Call call) {
    boolean running = file.isRunning();
    if (!file.cancel()) {
      throw CommandError.of("Background saving is currently not in progress or scheduled");
    }
    call.reply()
        .status(running ? "Background saving cancelled" : "Scheduled background saving cancelled");
  }

  private void close() {
    snapshots.stop();
    if (!file.close()) {
      core.shutdown().obtrudeValue(false);
    }
  }
}
