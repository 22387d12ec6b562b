package dev.mayfly.server.core;

import dev.mayfly.engine.Prefetcher;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Command.Handler;
import dev.mayfly.server.resp.Args;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** All commands of a server. It is filled before the server starts, and only read afterwards. */
public final class CommandTable {
  /** Declares commands of one group. */
  public final class Declarer {
    private final Group group;

    private Declarer(Group group) {
      this.group = group;
    }

    /**
     * Declares a command, or a subcommand such as {@code client|list} of one that is declared.
     *
     * @param arity the count of words, names included; if negative, the least count
     */
    public Command add(String name, int arity, String syntax, String summary, Handler handler) {
      Command command = new Command(all.size(), name, arity, group, syntax, summary, handler);
      int bar = name.indexOf('|');
      if (bar < 0) {
        slots[slotOf(Slice.of(name))] = command;
      } else {
        named(name.substring(0, bar)).subcommands.add(command);
      }
      all.add(command);
      return command;
    }

    /** Declares a command that only holds subcommands, and its HELP. */
    public Command container(String name, String summary) {
      Command container = add(name, -2, "subcommand", summary, CommandTable::refuseSubcommand);
      help(container);
      return container;
    }

    /** Declares the HELP subcommand of a command. */
    public Command help(Command parent) {
      return add(
              parent.name() + "|help", 2, "", "Lists the subcommands.", call -> help(call, parent))
          .flags(Flag.LOADING, Flag.STALE);
    }

    private static void help(Call call, Command parent) {
      List<Command> sorted =
          parent.subcommands.stream().sorted(Comparator.comparing(Command::name)).toList();
      call.reply().array(1 + 2L * sorted.size());
      call.reply()
          .status(
              parent.upperCaseWord + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:");
      for (Command subcommand : sorted) {
        call.reply().status((subcommand.upperCaseWord + " " + subcommand.syntax()).strip());
        call.reply().status("    " + subcommand.summary());
      }
    }
  }

  /** Room for every command and subcommand that there will be. */
  static final int MAX_COMMANDS = 512;

  private static final int SLOT_BITS = 11;
  private static final int MAX_ECHOED_BYTES = 128;

  private final @Nullable Command[] slots = new Command[1 << SLOT_BITS];
  private final List<Command> all = new ArrayList<>();

  public Declarer group(Group group) {
    return new Declarer(group);
  }

  /** Commands and subcommands, in the order of their declaration. */
  public List<Command> all() {
    return List.copyOf(all);
  }

  /** The command, or subcommand such as {@code client|list}, of this name in any letter case. */
  public @Nullable Command lookUp(String name) {
    Command command = find(Args.of((Object[]) name.split("\\|", 2)));
    return command != null && command.name().equals(name.toLowerCase(Locale.ROOT)) ? command : null;
  }

  /** The command or subcommand that a request names; its container if the subcommand is unknown. */
  public @Nullable Command find(Args args) {
    Slice name = args.get(0);
    Command command = slots[slotOf(name)];
    return command == null || command.subcommands.isEmpty() || args.count() < 2
        ? command
        : subcommand(command, args.get(1));
  }

  /** Like {@link #find} for a request that is about to run, and may be empty. */
  public @Nullable Command findAndPrefetch(Args args, int database, Prefetcher prefetcher) {
    Command command = args.count() == 0 ? null : find(args);
    if (command != null) {
      command.prefetch(args, database, prefetcher);
    }
    return command;
  }

  /** Throws Valkey's error unless the request names a command and has enough words for it. */
  public static Command check(@Nullable Command command, Args args) {
    if (command == null) {
      throw unknownCommand(args);
    }
    if (!command.subcommands.isEmpty() && args.count() > 1) {
      throw CommandError.of(
          "unknown subcommand '"
              + echo(args.get(1), MAX_ECHOED_BYTES)
              + "'. Try "
              + command.upperCaseWord
              + " HELP.");
    }
    if (!command.accepts(args.count())) {
      throw CommandError.wrongArity(command);
    }
    return command;
  }

  private static void refuseSubcommand(Call call) {
    throw CommandError.wrongArity(call.command());
  }

  private Command named(String name) {
    Command command = lookUp(name);
    if (command == null) {
      throw new IllegalStateException(name + " must be declared before its subcommands");
    }
    return command;
  }

  /** The slot that holds this name, or the empty one where it would go. */
  private int slotOf(Slice name) {
    long packed = name.packUpperCase();
    int slot = (int) ((packed * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
    for (Command there = slots[slot]; there != null; there = slots[slot]) {
      if (there.packedWord == packed
          && (name.length() < Long.BYTES || name.is(there.upperCaseWord))) {
        break;
      }
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private static Command subcommand(Command container, Slice word) {
    for (Command subcommand : container.subcommands) {
      if (word.is(subcommand.upperCaseWord)) {
        return subcommand;
      }
    }
    return container;
  }

  private static CommandError unknownCommand(Args args) {
    StringBuilder shown = new StringBuilder();
    for (int i = 1; i < args.count() && shown.length() < MAX_ECHOED_BYTES; i++) {
      String word = echo(args.get(i), MAX_ECHOED_BYTES - shown.length());
      shown.append('\'').append(word).append("' ");
    }
    return CommandError.of(
        "unknown command '"
            + echo(args.get(0), MAX_ECHOED_BYTES)
            + "', with args beginning with: "
            + shown);
  }

  private static String echo(Slice word, int maxBytes) {
    return new Slice()
        .set(word.array(), word.offset(), Math.min(word.length(), maxBytes))
        .toString();
  }
}
