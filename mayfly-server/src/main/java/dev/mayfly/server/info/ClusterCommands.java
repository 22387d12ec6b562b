package dev.mayfly.server.info;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import java.util.List;

/**
 * What clients ask to learn whether a server is part of a cluster. They get the answers of a
 * standalone Valkey, whose error text some of them look for.
 */
public final class ClusterCommands {
  private static final String REFUSES = "Answers that this is no cluster.";

  private ClusterCommands() {}

  public static void install(Core core) {
    Declarer commands = core.commands().group(Group.SERVER);
    commands.container("cluster", REFUSES);
    for (String name : List.of("info", "myid", "nodes", "shards", "slots")) {
      commands
          .add("cluster|" + name, 2, "", REFUSES, ClusterCommands::refuse)
          .flags(LOADING, STALE);
    }
    commands.add("cluster|keyslot", 3, "key", REFUSES, ClusterCommands::refuse).flags(STALE);
    commands
        .add("cluster|reset", -2, "[HARD | SOFT]", REFUSES, ClusterCommands::refuse)
        .flags(ADMIN, NOSCRIPT, STALE);
    commands
        .add("asking", 1, "", REFUSES, ClusterCommands::refuse)
        .flags(FAST)
        .categories(Category.CONNECTION);
    for (String name : List.of("readonly", "readwrite")) {
      commands
          .add(name, 1, "", "Answers OK: it matters only in a cluster.", call -> call.reply().ok())
          .flags(LOADING, STALE, FAST)
          .categories(Category.CONNECTION);
    }
  }

  private static void refuse(Call call) {
    throw CommandError.of("This instance has cluster support disabled");
  }
}
