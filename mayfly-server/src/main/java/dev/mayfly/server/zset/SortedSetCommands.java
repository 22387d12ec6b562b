package dev.mayfly.server.zset;

import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;

/** Declares every sorted-set command. */
public final class SortedSetCommands {
  private SortedSetCommands() {}

  public static void install(Core core) {
    Declarer commands = core.commands().group(Group.SORTED_SET);
    MemberCommands.declare(commands);
    RangeCommands.declare(commands);
    PopCommands.declare(commands);
    BrowseCommands.declare(commands);
    AlgebraCommands.declare(commands);
  }
}
